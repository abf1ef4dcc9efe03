/** Grading one thing at a time. */
import { classify, doubt } from "../actions/classify";
import { boundsOfAll } from "../actions/transform";
import { hasPlace, isPending, type Action, type Doc, type Shape } from "../document/document";
import { numberIn, percent, withUnit } from "../document/numbers";
import { sweep } from "../document/stepping";
import { rectangleAcross } from "../geometry/rectangle";
import { areaIn } from "../geometry/figure";
import type { Details, Quantity, Recipe } from "../hub/protocol";
import { gettext } from "../i18n";
import { lastOf } from "../memoise";
import type { Workspace } from "../work/workspace";
import { NUMBER_KEYS, type Command } from "./command";

/** Cells go row by row, and a table's rows as they came. */
export function inOrder(doc: Doc, cells: boolean): Shape[] {
  if (!doc.length || !doc.every(hasPlace))
    return [...doc].sort((a, b) => (a.from.footprint ?? 0) - (b.from.footprint ?? 0));
  const [west, south, east, north] = boundsOfAll(doc);
  return sweep(doc, areaIn(rectangleAcross([west, south], [east, north], 0)), cells ? 1000 : undefined);
}

const ordered = lastOf(inOrder);

/** Everything on the task, in the order that it is shown. */
export const gradingOrder = ({ doc, config }: Workspace): Shape[] => ordered(doc, config.recipe.cells);

export const detailsOf = ({ assignment }: Pick<Workspace, "assignment">, { from }: Shape): Details | null =>
  assignment.details.find(({ footprint }) => footprint === from.footprint) ?? null;

/** The model's grade for the thing on show, while that has no answer. */
export const suggestedFor = ({ selected }: Workspace): Shape["suggested"] =>
  selected?.status === "footprint" ? selected.suggested : undefined;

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

function acceptSuggested(work: Workspace): void {
  const suggested = suggestedFor(work);
  if (suggested) grade(work, (ids) => classify(ids, suggested.className, suggested.value));
}

/** Its button is that of the suggested grade. */
export const accepting: Command = {
  label: gettext("Accept the model's grade"),
  keys: ["Y", "Enter"],
  available: (work) => suggestedFor(work) !== undefined && !work.typed,
  run: acceptSuggested,
};

function numberCommand(quantity: Quantity, className: string): Command {
  const offered = (work: Workspace) => (work.typed ? undefined : suggestedFor(work)?.value);
  return {
    label: gettext("Save"),
    labelFor(work) {
      const value = offered(work);
      return value === undefined ? value : gettext("Accept %(grade)s", { grade: withUnit(quantity, value) });
    },
    markFor: (work) => (offered(work) === undefined ? undefined : gettext("Model")),
    keys: ["Enter"],
    primary: true,
    advances: true,
    available: hasOne,
    run(work) {
      if (offered(work) !== undefined) return acceptSuggested(work);
      if (!work.typed && work.selected?.status === "label") return grade(work, () => (doc) => doc);
      const reading = numberIn(work.typed ?? "", quantity);
      if ("fault" in reading) work.tell(reading.fault);
      else grade(work, (ids) => classify(ids, className, reading.value));
    },
  };
}

function confidenceIn(work: Workspace, name: string): string | undefined {
  const suggested = suggestedFor(work);
  if (suggested?.className !== name) return undefined;
  // Rounding must not make the model look certain.
  return gettext("Model: %(share)s", { share: percent(Math.min(0.99, suggested.confidence)) });
}

/** Of two classes, the first is a swipe to the left and the second a swipe to the right. */
export function gradeCommands({ classes, number }: Recipe): Command[] {
  const arrows = classes.length === 2 ? ["ArrowLeft", "ArrowRight"] : [];
  const grades = classes.map(({ name, title, colour }, index): Command => ({
    label: title,
    colour,
    keys: [NUMBER_KEYS[index], ...arrows.slice(index, index + 1)],
    advances: true,
    available: hasOne,
    pressed: ({ selected }) => selected?.status === "label" && selected.className === name,
    markFor: (work) => confidenceIn(work, name),
    run: (work) => grade(work, (ids) => classify(ids, name)),
  }));
  const unsure: Command = {
    label: gettext("Can't tell"),
    keys: number ? ["X"] : ["0", "X"],
    advances: true,
    available: hasOne,
    pressed: ({ selected }) => selected?.status === "unsure",
    run: (work) => grade(work, doubt),
  };
  return [...(number ? [numberCommand(number, classes[0].name)] : grades), unsure];
}

export const moving: Command[] = [
  {
    label: gettext("Undo"),
    name: "undo",
    keys: ["Mod+Z", "Backspace"],
    available: (work) => work.history.past.length > 0 || Boolean(work.typed),
    run(work) {
      if (work.typed) return work.pick(work.selected?.id ?? null);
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
