/** Choosing a tool, and the steps of drawing with one. */
import type { WorkConfig } from "../hub/protocol";
import { gettext } from "../i18n";
import type { ToolName } from "../tools/all";
import { nextOutline, TraceTool, tracingOf } from "../tools/trace";
import type { Workspace } from "../work/workspace";
import type { Command } from "./command";

export function tool(name: ToolName, label: string, key: string): Command {
  return {
    label,
    name,
    keys: [key],
    pressed: (work) => work.toolName === name,
    run: (work) => work.use(name),
  };
}

export function toolCommands({ recipe, purpose, hasModel }: WorkConfig): Command[] {
  const selecting = [tool("select", gettext("Select"), "S"), tool("box", gettext("Several"), "G")];
  if (recipe.shape === "line") return [...selecting, tool("line", gettext("Line"), "A")];
  if (recipe.shape === "area") return [...selecting, tool("polygon", gettext("Outline"), "A")];
  // Only mappers may ask the model, and never on a task that measures it.
  const trace = {
    ...tool("trace", gettext("Trace"), "T"),
    available: (work: Workspace) => !work.assignment.task.blind,
  };
  return [
    ...selecting,
    tool("rectangle", gettext("Rectangle"), "B"),
    tool("aligned", gettext("Aligned"), "D"),
    tool("polygon", gettext("Outline"), "A"),
    tool("circle", gettext("Circle"), "O"),
    ...(hasModel && purpose === "map" ? [trace] : []),
  ];
}

function takeBack(work: Workspace): void {
  work.tool.takeBack?.();
  work.changed();
}

export const undoing: Command[] = [
  {
    label: gettext("Undo"),
    name: "undo",
    keys: ["Mod+Z"],
    repeats: true,
    available: (work) => work.drawing || work.history.past.length > 0,
    run: (work) => (work.drawing ? takeBack(work) : work.undo()),
  },
  {
    label: gettext("Redo"),
    name: "redo",
    keys: ["Mod+Y", "Mod+Shift+Z"],
    repeats: true,
    available: (work) => !work.drawing && work.history.future.length > 0,
    run: (work) => work.redo(),
  },
];

export const whileDrawing: Command[] = [
  {
    label: gettext("Finish"),
    keys: ["Enter"],
    primary: true,
    available: (work) => work.tool.canFinish === true,
    run(work) {
      work.tool.finish?.();
      work.changed();
    },
  },
  { label: gettext("Undo corner"), keys: ["Backspace"], available: (work) => work.drawing, run: takeBack },
  {
    label: gettext("Cancel"),
    keys: ["Escape"],
    available: (work) => work.drawing || (work.tool.isPassing === true && work.toolName !== "box"),
    run: (work) => (work.tool.isPassing ? work.putDown() : work.use(work.toolName, true)),
  },
  {
    label: gettext("Another outline"),
    keys: ["C"],
    shapes: ["outline"],
    available: ({ selected }) => (tracingOf(selected)?.outlines.length ?? 0) > 1,
    run: nextOutline,
  },
  {
    label: gettext("Add or remove part"),
    keys: ["E"],
    shapes: ["outline"],
    available: ({ tool, selected }) => tool instanceof TraceTool && tracingOf(selected) !== undefined,
    pressed: ({ tool }) => tool instanceof TraceTool && tool.amending,
    run(work) {
      if (work.tool instanceof TraceTool) work.tool.amending = !work.tool.amending;
      work.changed();
    },
  },
];
