import { discard } from "../actions/discard";
import { figureIn, isHandmade } from "../document/document";
import { areaOf, lengthOf, metreAt } from "../geometry/figure";
import { gettext } from "../i18n";
import type { Check } from "./problem";

/** The hub takes nothing smaller. */
const SMALLEST = { m2: 0.06, metres: 0.2 };
/** Below these, a slip of the hand is likelier than an object. */
const DOUBTFUL = { m2: 1, metres: 1.5, width: 0.4 };

export const sliver: Check = (shape) => {
  const figure = figureIn(shape);
  const [m2, metres] = [areaOf(figure) / metreAt(figure) ** 2, lengthOf(figure) / metreAt(figure)];
  const blocks = figure.isLine ? metres < SMALLEST.metres : m2 < SMALLEST.m2;
  const isDoubtful = figure.isLine
    ? metres < DOUBTFUL.metres
    : m2 < DOUBTFUL.m2 || (2 * m2) / metres < DOUBTFUL.width;
  if (!blocks && !(isDoubtful && isHandmade(shape))) return null;
  const fix = { label: gettext("Remove it"), action: discard([shape.id]) };
  return { message: gettext("A shape is too small or thin to be real."), blocks, fix };
};
