import { button, element } from "../dom";
import { strings } from "../strings";
import type { Command } from "../work/commands";
import type { Workspace } from "../work/workspace";

export function keyName(key: string): string {
  return key.replace(/\w+/g, (part) => strings.keyNames[part] ?? part);
}

function icon(name: string): SVGElement {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

function faceOf({ label, keys: [key] = [], icon: iconName, colour }: Command): Node[] {
  const face: Node[] = [element("span", "label", label)];
  if (iconName) face.unshift(icon(iconName));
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

/** The buttons of all commands, kept in step with the workspace. */
export class Buttons {
  private readonly all: { command: Command; node: HTMLButtonElement; unavailable: "hidden" | "disabled" }[] =
    [];

  constructor(private readonly run: (command: Command) => void) {}

  add(
    parent: HTMLElement,
    commands: readonly Command[],
    className: string,
    unavailable: "hidden" | "disabled",
  ): void {
    for (const command of commands) {
      const press = ({ detail: clicks }: MouseEvent) => (command.final && clicks > 1) || this.run(command);
      const node = button(className, press, ...faceOf(command));
      node.classList.toggle("primary", command.primary === true);
      const [key] = command.keys ?? [];
      node.title = key ? `${command.label} (${keyName(key)})` : command.label;
      parent.append(node);
      this.all.push({ command, node, unavailable });
    }
  }

  render(work: Workspace): void {
    for (const { command, node, unavailable } of this.all) {
      node[unavailable] = command.available?.(work) === false;
      if (command.pressed) node.setAttribute("aria-pressed", String(command.pressed(work)));
    }
  }
}
