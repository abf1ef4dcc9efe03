import { selectedProblem } from "../commands/mending";
import { figureIn, type Shape } from "../document/document";
import { gettext, ngettext } from "../i18n";
import type { Workspace } from "../work/workspace";

function aboutShape(shape: Shape, isArea: boolean): string {
  const { status } = shape;
  if (status === "footprint")
    return gettext("Is it still there? Keep it, drag its corners to fix it, or mark it as gone.");
  if (status === "suggestion")
    return gettext("The model suggests this one. Accept it, drag its corners to fix it, or reject it.");
  if (status === "gone") return gettext("This footprint is marked as gone.");
  return figureIn(shape).isLine || isArea
    ? gettext("Drag a corner to move it, a small dot to add one, or the shape itself.")
    : gettext("Drag a corner, a wall or the whole shape. A small dot adds a corner.");
}

function aboutTask({ visible, config: { purpose, recipe } }: Workspace): string {
  const has = (wanted: string) => visible.some(({ status }) => status === wanted);
  const things = { things: recipe.things };
  if (purpose === "review") {
    return gettext("Compare the shapes with the imagery. Fix small faults yourself, then give your verdict.");
  }
  if (purpose === "audit")
    return gettext("Compare the shapes with the imagery, and judge the validator's verdict.");
  if (has("footprint")) return gettext("Check the dashed footprints: click one, or press Next.");
  if (has("suggestion")) return gettext("Check the dotted suggestions: click one, or press Next.");
  if (has("label")) return gettext("Trace any %(things)s that are missing, then submit.", things);
  if (recipe.shape === "area")
    return gettext("Choose Outline, and trace the %(things)s in the bright area.", things);
  return recipe.shape === "line"
    ? gettext("Choose Line, and trace the %(things)s in the bright area.", things)
    : gettext("Choose Rectangle or Outline, and trace the %(things)s in the bright area.", things);
}

/** One line on what to do next. */
export function hintFor(work: Workspace): string {
  const { selection, selected } = work;
  if (work.hidden) return gettext("Shapes are hidden.");
  const said =
    work.notice ??
    work.coaching?.text ??
    (work.tool.isPassing ? null : selectedProblem(work)?.message) ??
    work.tool.hint;
  if (said) return said;
  if (work.corner) return gettext("Drag this corner, nudge it with Shift and the arrow keys, or remove it.");
  if (selected) return aboutShape(selected, work.isOfAreas);
  if (!selection.length) return aboutTask(work);
  return ngettext("%(count)s shape is selected.", "%(count)s shapes are selected.", selection.length);
}
