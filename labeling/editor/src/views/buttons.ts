import type { Command } from "../commands/command";
import { button, element, setText } from "../dom";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";
import type { Slot } from "./stage";

const SLIP_MS = 280;

const KEY_NAMES: Record<string, string> = {
  Mod: /Mac|iP/.test(navigator.userAgent) ? "⌘" : gettext("Ctrl"),
  Shift: gettext("Shift"),
  Enter: gettext("Enter"),
  Backspace: "⌫",
  Escape: gettext("Esc"),
  ArrowLeft: "←",
  ArrowRight: "→",
};

export function keyName(key: string): string {
  return key.replace(/\w+/g, (part) => KEY_NAMES[part] ?? part);
}

function icon(name: string): SVGElement {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

function faceOf({ keys: [key] = [], name, colour }: Command, label: HTMLElement): Node[] {
  const face: Node[] = [label];
  if (name && document.getElementById(`icon-${name}`)) face.unshift(icon(name));
  if (colour) {
    const swatch = element("span", "class-swatch");
    swatch.style.background = colour;
    face.unshift(swatch);
  }
  if (key && !key.includes("+")) {
    const cap = element("kbd", "", keyName(key));
    cap.setAttribute("aria-hidden", "true");
    face.push(cap);
  }
  return face;
}

interface Entry {
  readonly command: Command;
  readonly node: HTMLButtonElement;
  readonly label: HTMLElement;
  readonly unavailable: "hidden" | "disabled";
}

/** The buttons of all commands, kept in step with the workspace. */
export class Buttons {
  private readonly all: Entry[] = [];

  constructor(private readonly run: (command: Command, byPointer: boolean) => void) {}

  add({ parent, commands, className = "button small", unavailable = "hidden" }: Slot): void {
    for (const command of parent ? commands : []) {
      let last = 0;
      const press = ({ detail: clicks, timeStamp }: MouseEvent) => {
        const isSlip = clicks > 1 && (command.final || (command.advances && timeStamp - last < SLIP_MS));
        last = timeStamp;
        if (!isSlip) this.run(command, clicks > 0);
      };
      const label = element("span", "label", command.label);
      const node = button(className, press, ...faceOf(command, label));
      node.classList.toggle("primary", command.primary === true);
      const [key] = command.keys ?? [];
      node.title = key ? `${command.label} (${keyName(key)})` : command.label;
      parent?.append(node);
      this.all.push({ command, node, label, unavailable });
    }
  }

  render(work: Workspace): void {
    for (const { command, node, label, unavailable } of this.all) {
      const isOut = command.available?.(work) === false || command.shown?.(work) === false;
      if (node[unavailable] !== isOut) node[unavailable] = isOut;
      const isPressed = command.pressed?.(work);
      if (isPressed !== undefined) node.setAttribute("aria-pressed", String(isPressed));
      if (command.labelFor) setText(label, command.labelFor(work) ?? command.label);
      const mark = command.markFor?.(work);
      if (mark) node.dataset.mark = mark;
      else delete node.dataset.mark;
      node.classList.toggle(
        "coached",
        !isPressed && !!command.name && command.name === work.coaching?.button,
      );
    }
  }
}
