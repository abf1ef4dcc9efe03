import { discard } from "../actions/discard";
import { redraw } from "../actions/merge";
import { figureIn, type Shape } from "../document/document";
import { sizeOf } from "../geometry/likeness";
import { gettext } from "../i18n";
import type { Check, Contact } from "./problem";

/** Two shapes are one object when this much of the smaller lies under the larger, and neither dwarfs the other. */
const SHARED = 0.5;
const MOST_LARGER = 4;

export function isSameObject(shape: Shape, { figure, sharedArea }: Contact): boolean {
  const [own, other] = [sizeOf(figureIn(shape)), sizeOf(figure)];
  if (figure.isLine) return sharedArea > (1 - SHARED / 2) * own;
  const smaller = Math.min(own, other);
  return sharedArea > SHARED * smaller && Math.max(own, other) < MOST_LARGER * smaller;
}

export const duplicate: Check = (shape, _, contacts) => {
  const twin = contacts.find((contact) => isSameObject(shape, contact));
  if (!twin) return null;
  const remove = { label: gettext("Remove it"), action: discard([shape.id]) };
  if (!twin.shape) return { message: gettext("The neighbouring task has this one already."), fix: remove };
  if (twin.shape.from.footprint === undefined || shape.from.footprint !== undefined || twin.figure.isLine) {
    return { message: gettext("The same thing is drawn twice."), fix: remove };
  }
  const fix = { label: gettext("Replace the footprint"), action: redraw(twin.shape.id, shape) };
  return { message: gettext("A shape repeats a footprint."), fix };
};
