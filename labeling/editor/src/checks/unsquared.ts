import { square } from "../actions/square";
import { figureIn, isHandmade } from "../document/document";
import { slantOf } from "../geometry/squaring";
import { gettext } from "../i18n";
import type { Check } from "./problem";

/** In degrees. A corner that is further off was drawn slanted on purpose. */
const SLANT = { least: 3, most: 13 };

export const unsquared: Check = (shape) => {
  const figure = figureIn(shape);
  if (figure.isLine || !isHandmade(shape)) return null;
  const slant = (slantOf(figure) * 180) / Math.PI;
  const action = square([shape.id]);
  if (slant < SLANT.least || slant > SLANT.most || action([shape])[0] === shape) return null;
  return {
    message: gettext("A shape's corners are not quite square."),
    fix: { label: gettext("Square it"), action },
  };
};
