import { trim } from "../actions/cut";
import { discard } from "../actions/discard";
import { figureIn } from "../document/document";
import { without } from "../geometry/clipping";
import { areaOf, metreAt, middleOf } from "../geometry/figure";
import { gettext } from "../i18n";
import { isSameObject } from "./duplicate";
import type { Check } from "./problem";

/** Less than both of these is no more than a hand's unsteadiness along a shared wall. */
const NOTICEABLE = { m2: 0.3, share: 0.03 };

export const overlap: Check = (shape, _, contacts) => {
  const figure = figureIn(shape);
  if (figure.isLine) return null;
  const other = contacts.find(
    (contact) =>
      contact.isLabel &&
      contact.sharedArea > NOTICEABLE.m2 * metreAt(figure) ** 2 &&
      contact.sharedArea > NOTICEABLE.share * Math.min(areaOf(figure), areaOf(contact.figure)) &&
      !isSameObject(shape, contact),
  );
  if (!other) return null;
  const rest = without(figure, other.figure);
  const [common] = without(figure, ...rest);
  const fix = rest.length
    ? { label: gettext("Trim it"), action: trim(shape.id, other.figure) }
    : { label: gettext("Remove it"), action: discard([shape.id]) };
  return { message: gettext("Two shapes overlap."), at: common && middleOf(common), fix };
};
