import { changeShape, shapeOutline, type Action } from "../document/document";
import { geometryOf, outlineOf, type Outline } from "../geometry/outline";
import { distance } from "../geometry/plane";

/** Anything less is rounding, and must not turn an untouched shape into an edited one. */
const NOTICEABLE = 0.002;

function isSame(a: Outline, b: Outline): boolean {
  const [left, right] = [a.flat(2), b.flat(2)];
  return left.length === right.length && left.every((at, index) => distance(at, right[index]) < NOTICEABLE);
}

/** Gives a shape a new outline, unless that collapses it. Editing a pending shape accepts it. */
export function reshape(id: string, change: (outline: Outline) => Outline): Action {
  return (doc) =>
    changeShape(doc, id, (shape) => {
      const geometry = geometryOf(change(shapeOutline(shape)));
      const rings = outlineOf(geometry).flat();
      if (!rings.length || rings.some((ring) => ring.length < 3)) return shape;
      return isSame(outlineOf(geometry), shapeOutline(shape))
        ? shape
        : { ...shape, geometry, status: "label" };
    });
}
