/** Everything that a button or a key can do. Buttons, shortcuts and the list of keys are all made from these. */
import { accept, acceptAll } from "../actions/accept";
import { discard, rejectSuggestions } from "../actions/discard";
import { reshape } from "../actions/reshape";
import { square } from "../actions/square";
import { isPending, type Action, type Status } from "../document/document";
import { withoutCorner } from "../geometry/corners";
import type { Recipe } from "../hub/protocol";
import { strings } from "../strings";
import type { ToolName } from "../tools/all";
import { nextOutline, TraceTool, tracingOf } from "../tools/trace";
import type { Workspace } from "./workspace";

export interface Command {
  readonly label: string;
  /** As in "Mod+Shift+Z", where Mod is Ctrl or ⌘. Commands that are never available together may share a key. */
  readonly keys?: readonly string[];
  readonly icon?: string;
  readonly colour?: string;
  readonly primary?: boolean;
  /** A double click on it counts once, or its second half would hand in the next task unseen. */
  readonly final?: boolean;
  /** Holding its key runs it again and again. */
  readonly repeats?: boolean;
  available?(work: Workspace): boolean;
  pressed?(work: Workspace): boolean;
  run(work: Workspace): void;
}

const names = strings.commands;
const DISCARD_KEYS = ["X", "Delete", "Backspace"];

function tool(name: ToolName, key: string): Command {
  return {
    label: names[name],
    keys: [key],
    icon: name,
    pressed: (work) => work.toolName === name,
    run: (work) => work.use(name),
  };
}

export const tools = [tool("select", "S"), tool("rectangle", "B"), tool("polygon", "A")];

/** Only mappers may ask the model, and never on a task that measures it. */
export const traceTool: Command = {
  ...tool("trace", "T"),
  available: ({ config, assignment }) => config.purpose === "map" && !assignment.task.blind,
};

function takeBack(work: Workspace): void {
  work.tool.takeBack?.();
  work.changed();
}

export const undoing: Command[] = [
  {
    label: names.undo,
    keys: ["Mod+Z"],
    icon: "undo",
    repeats: true,
    available: (work) => work.drawing || work.history.past.length > 0,
    run: (work) => (work.drawing ? takeBack(work) : work.undo()),
  },
  {
    label: names.redo,
    keys: ["Mod+Y", "Mod+Shift+Z"],
    icon: "redo",
    repeats: true,
    available: (work) => !work.drawing && work.history.future.length > 0,
    run: (work) => work.redo(),
  },
];

const canStep = ({ doc }: Workspace) => doc.some((shape) => isPending(shape) || shape.status === "label");

export const stepping: Command[] = [
  { label: names.previous, keys: ["P"], icon: "previous", available: canStep, run: (work) => work.step(-1) },
  { label: names.next, keys: ["N"], icon: "next", available: canStep, run: (work) => work.step(1) },
];

/** Its key is held, not pressed, so the keyboard handles it apart. */
export const hide: Command = {
  label: names.hide,
  icon: "hide",
  pressed: (work) => work.hidden,
  run: (work) => work.hide(!work.hidden),
};

/** An answer about the selected shape. While stepping through pending shapes, it leads on to the next. */
function answer(label: string, status: Status, action: (id: string) => Action): Command {
  return {
    label,
    keys: action === accept ? ["Y"] : DISCARD_KEYS,
    primary: action === accept,
    available: (work) => work.selected?.status === status && !(action === discard && work.corner),
    run(work) {
      const shape = work.selected;
      if (!shape) return;
      work.perform(action(shape.id));
      if (!work.picked || !isPending(shape)) return;
      if (work.doc.some(isPending)) work.step(1);
      else work.pick(null);
    },
  };
}

export const onSelection: Command[] = [
  {
    label: names.finish,
    keys: ["Enter"],
    primary: true,
    available: (work) => work.tool.placed.length >= 3,
    run: (work) => work.tool.finish?.(),
  },
  { label: names.takeBack, keys: ["Backspace"], available: (work) => work.drawing, run: takeBack },
  {
    label: names.cancel,
    keys: ["Escape"],
    available: (work) => work.drawing,
    run: (work) => work.use(work.toolName),
  },
  {
    label: names.nextOutline,
    keys: ["C"],
    available: ({ selected }) => (tracingOf(selected)?.outlines.length ?? 0) > 1,
    run: nextOutline,
  },
  {
    label: names.amend,
    keys: ["E"],
    available: ({ tool, selected }) => tool instanceof TraceTool && tracingOf(selected) !== undefined,
    pressed: ({ tool }) => tool instanceof TraceTool && tool.amending,
    run(work) {
      if (work.tool instanceof TraceTool) work.tool.amending = !work.tool.amending;
      work.changed();
    },
  },
  answer(names.accept, "suggestion", accept),
  answer(names.keep, "footprint", accept),
  answer(names.restore, "gone", accept),
  {
    label: names.square,
    keys: ["Q"],
    available: ({ selected }) => selected !== null && selected.status !== "gone",
    run: (work) => work.selected && work.perform(square(work.selected.id)),
  },
  {
    label: names.removeCorner,
    keys: DISCARD_KEYS,
    available: (work) => work.corner !== null,
    run(work) {
      const { selected, corner } = work;
      if (selected && corner) work.perform(reshape(selected.id, (outline) => withoutCorner(outline, corner)));
    },
  },
  answer(names.reject, "suggestion", discard),
  answer(names.markGone, "footprint", discard),
  answer(names.delete, "label", discard),
];

export const deselect: Command = { label: names.deselect, keys: ["Escape"], run: (work) => work.pick(null) };

function onAll(label: string, key: string, status: Status, action: Action): Command {
  return {
    label,
    keys: [key],
    available: ({ doc }) => doc.some((shape) => shape.status === status),
    run: (work) => work.perform(action),
  };
}

export const onFootprints = [onAll(names.keepAll, "K", "footprint", acceptAll("footprint"))];

export const onSuggestions = [
  onAll(names.acceptAll, "Shift+Y", "suggestion", acceptAll("suggestion")),
  onAll(names.rejectAll, "Shift+X", "suggestion", rejectSuggestions),
];

export function classCommands({ classes }: Recipe): Command[] {
  if (classes.length < 2) return [];
  return classes.map(({ name, title, colour }, index) => ({
    label: title,
    colour,
    keys: index < 9 ? [String(index + 1)] : [],
    pressed: (work) => (work.selected?.className ?? work.className) === name,
    run: (work) => work.chooseClass(name),
  }));
}
