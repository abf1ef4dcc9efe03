import { changing, figureIn, isEditable, type Action, type Shape } from "../document/document";
import { fewestCorners, figureOf, geometryOf, pointsIn, type Figure } from "../geometry/figure";
import { distance } from "../geometry/plane";

/** Anything less is rounding, and must not turn an untouched shape into an edited one. */
const NOTICEABLE = 0.002;

function isSame(a: Figure, b: Figure): boolean {
  const [left, right] = [pointsIn(a), pointsIn(b)];
  return left.length === right.length && left.every((at, index) => distance(at, right[index]) < NOTICEABLE);
}

/** The shape with a new figure, unless that collapses it. Editing a pending shape accepts it. */
export function withFigure(shape: Shape, figure: Figure | null): Shape {
  if (!figure?.parts.length) return shape;
  const geometry = geometryOf(figure);
  const stored = figureOf(geometry);
  const collapses = stored.parts.flat().some((ring) => ring.length < fewestCorners(stored));
  return collapses || isSame(stored, figureIn(shape))
    ? shape
    : { ...shape, geometry, status: "label", reshaped: true };
}

export function reshape(ids: readonly string[], change: (figure: Figure) => Figure | null): Action {
  return changing(ids, (shape) => (isEditable(shape) ? withFigure(shape, change(figureIn(shape))) : shape));
}
