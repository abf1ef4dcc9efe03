/** Grading one thing at a time. */
import { classify, doubt } from "../actions/classify";
import { isPending, type Action, type Shape } from "../document/document";
import { sweep } from "../document/stepping";
import type { Recipe } from "../hub/protocol";
import { gettext } from "../i18n";
import { lastOf } from "../memoise";
import type { Workspace } from "../work/workspace";
import { NUMBER_KEYS, type Command } from "./command";

const swept = lastOf(sweep);

/** Everything on the task, in the order that it is shown. Cells go row by row. */
export function gradingOrder({ doc, task, config }: Workspace): Shape[] {
  return swept(doc, task, config.recipe.cells ? 1000 : undefined);
}

/** A mapper starts at the first thing without a grade, and a validator at the first of all. */
export function beginGrading(work: Workspace): void {
  const order = gradingOrder(work);
  work.pick((order.find(isPending) ?? (work.config.purpose === "map" ? undefined : order[0]))?.id ?? null);
}

/** Past the last one nothing is selected, and the whole task is shown. */
function go(work: Workspace, places: 1 | -1): void {
  const order = gradingOrder(work);
  const index = order.findIndex(({ id }) => id === work.selected?.id);
  work.pick(order[(index < 0 ? order.length : index) + places]?.id ?? null);
}

function grade(work: Workspace, action: (ids: string[]) => Action): void {
  if (!work.selected) return;
  const { id } = work.selected;
  work.perform(action([id]));
  if (work.config.purpose !== "map") return go(work, 1);
  const order = gradingOrder(work);
  const later = order.slice(order.findIndex((shape) => shape.id === id));
  work.pick((later.find(isPending) ?? order.find(isPending))?.id ?? null);
}

const hasOne = (work: Workspace) => work.selected !== null;

/** Of two classes, the first is a swipe to the left and the second a swipe to the right. */
export function gradeCommands({ classes }: Recipe): Command[] {
  const arrows = classes.length === 2 ? ["ArrowLeft", "ArrowRight"] : [];
  const grades = classes.map(({ name, title, colour }, index): Command => ({
    label: title,
    colour,
    keys: [NUMBER_KEYS[index], ...arrows.slice(index, index + 1)],
    advances: true,
    available: hasOne,
    pressed: ({ selected }) => selected?.status === "label" && selected.className === name,
    run: (work) => grade(work, (ids) => classify(ids, name)),
  }));
  const unsure: Command = {
    label: gettext("Can't tell"),
    keys: ["0", "X"],
    advances: true,
    available: hasOne,
    pressed: ({ selected }) => selected?.status === "unsure",
    run: (work) => grade(work, doubt),
  };
  return [...grades, unsure];
}

export const moving: Command[] = [
  {
    label: gettext("Undo"),
    name: "undo",
    keys: ["Mod+Z", "Backspace"],
    available: (work) => work.history.past.length > 0,
    run(work) {
      const before = new Set(work.doc);
      work.undo();
      work.pick(work.doc.find((shape) => !before.has(shape))?.id ?? null);
    },
  },
  {
    label: gettext("Previous"),
    name: "previous",
    keys: ["P"],
    available: (work) => work.doc.length > 0 && work.selected !== gradingOrder(work)[0],
    run: (work) => go(work, -1),
  },
  { label: gettext("Next"), name: "next", keys: ["N"], available: hasOne, run: (work) => go(work, 1) },
];
