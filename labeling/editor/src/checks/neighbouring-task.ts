import { discard } from "../actions/discard";
import { figureIn, isHandmade } from "../document/document";
import { contains, middleOf, wallsIn, type Figure } from "../geometry/figure";
import { sharedArea } from "../geometry/likeness";
import { crossing, midpoint } from "../geometry/plane";
import { gettext } from "../i18n";
import type { Check } from "./problem";

function enters(figure: Figure, task: Figure): boolean {
  if (!figure.isLine) return sharedArea(figure, task) > 0;
  return wallsIn(figure).some(
    (wall) => contains(task, midpoint(...wall)) || wallsIn(task).some((border) => crossing(wall, border)),
  );
}

export const outsideTask: Check = (shape, { task }) => {
  const figure = figureIn(shape);
  if (contains(task, middleOf(figure)) || enters(figure, task)) return null;
  const fix = { label: gettext("Remove it"), action: discard([shape.id]) };
  return { message: gettext("A shape lies outside this task."), blocks: true, fix };
};

/** An object belongs to the task that holds its middle. A line is cut at the border instead. */
export const neighbouringTask: Check = (shape, setting, contacts) => {
  const { task, otherTasks } = setting;
  const figure = figureIn(shape);
  const middle = middleOf(figure);
  if (contains(task, middle)) return null;
  const fix = { label: gettext("Remove it"), action: discard([shape.id]) };
  if (!enters(figure, task)) return outsideTask(shape, setting, contacts);
  const wasGiven = shape.from.footprint !== undefined || !isHandmade(shape);
  if (figure.isLine || wasGiven || !otherTasks.some((other) => contains(other, middle))) return null;
  return { message: gettext("A shape belongs to the neighbouring task, which holds its middle."), fix };
};
