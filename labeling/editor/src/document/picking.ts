import { areaOf, contains, isNear, middleOf, type Bounds } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import { snap } from "../geometry/snapping";
import { figureIn, isEditable, type Doc, type Shape } from "./document";

/** What is on the map: neither answered out of sight, nor a suggestion less sure than `confidence`. */
export function inSight(doc: Doc, confidence: number): Doc {
  return doc.filter((shape) =>
    shape.status === "suggestion"
      ? (shape.confidence ?? 1) >= confidence
      : shape.status !== "rejected" && shape.status !== "merged",
  );
}

/** The shape that a click means: the smallest under it, so that none is ever buried, or one just beside it. */
export function shapeAt(shapes: Doc, point: Point, reach: number): Shape | null {
  const under = shapes
    .filter((shape) => contains(figureIn(shape), point))
    .sort((a, b) => areaOf(figureIn(a)) - areaOf(figureIn(b)));
  return under[0] ?? shapes.find((shape) => snap(point, [figureIn(shape)], reach)) ?? null;
}

/** A box takes the shapes whose middle is in it, since among touching roofs no box holds just whole ones. */
export function shapesIn(shapes: Doc, box: Bounds): Shape[] {
  return shapes.filter((shape) => isEditable(shape) && isNear(box, middleOf(figureIn(shape)), 0));
}
