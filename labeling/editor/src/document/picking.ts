import { areaOf, contains } from "../geometry/outline";
import type { Point } from "../geometry/plane";
import { snap } from "../geometry/snapping";
import { shapeOutline, type Doc, type Shape } from "./document";

/** The shape that a click means: the smallest under it, so that none is ever buried, or one just beside it. */
export function shapeAt(doc: Doc, point: Point, reach: number): Shape | null {
  const visible = doc.filter((shape) => shape.status !== "rejected");
  const under = visible
    .filter((shape) => contains(shapeOutline(shape), point))
    .sort((a, b) => areaOf(shapeOutline(a)) - areaOf(shapeOutline(b)));
  return under[0] ?? visible.find((shape) => snap(point, [shapeOutline(shape)], reach)) ?? null;
}
