import { trim } from "../actions/cut";
import { discard } from "../actions/discard";
import { merge } from "../actions/merge";
import { figureIn } from "../document/document";
import { without } from "../geometry/clipping";
import { areaOf } from "../geometry/figure";
import { gettext } from "../i18n";
import type { Check } from "./problem";

/** Less of the smaller one is a hand's unsteadiness along a shared edge. */
const NOTICEABLE = 0.01;

/** What lies over a neighbour's area is no fault: it is cut off at the border. */
export const areaOverlap: Check = (shape, _, contacts) => {
  const figure = figureIn(shape);
  const other = contacts.find(
    (each) =>
      each.shape &&
      each.isLabel &&
      each.sharedArea > NOTICEABLE * Math.min(areaOf(figure), areaOf(each.figure)),
  )?.shape;
  if (!other) return null;
  const message = gettext("Two shapes overlap.");
  const merging = merge([other.id, shape.id]);
  if (other.className === shape.className && merging([other, shape])[0] !== other)
    return { message, fix: { label: gettext("Merge"), action: merging } };
  return without(figure, figureIn(other)).length
    ? { message, fix: { label: gettext("Trim it"), action: trim(shape.id, figureIn(other)) } }
    : { message, fix: { label: gettext("Remove it"), action: discard([shape.id]) } };
};
