import { figureIn, type Action, type Shape } from "../document/document";
import { boundsAround, mapPoints, moved, pointsIn, type Bounds, type Figure } from "../geometry/figure";
import { minus, plus, rotate, times, type Point } from "../geometry/plane";
import { reshape } from "./reshape";

const cornersOfAll = (shapes: readonly Shape[]) => shapes.flatMap((shape) => pointsIn(figureIn(shape)));

export const boundsOfAll = (shapes: readonly Shape[]): Bounds => boundsAround(cornersOfAll(shapes));

/** The mean of the corners, which turning leaves in its place. The middle of the bounds would wander. */
export function pivotOf(shapes: readonly Shape[]): Point {
  const corners = cornersOfAll(shapes);
  const sum = corners.reduce<Point>((total, corner) => plus(total, minus(corner, corners[0])), [0, 0]);
  return plus(corners[0], times(sum, 1 / corners.length));
}

export const turned = (figure: Figure, pivot: Point, angle: number): Figure =>
  mapPoints(figure, (point) => plus(pivot, rotate(minus(point, pivot), angle)));

export const move = (ids: readonly string[], by: Point): Action =>
  reshape(ids, (figure) => moved(figure, by));

/** Anticlockwise, in radians. */
export const turn = (ids: readonly string[], pivot: Point, angle: number): Action =>
  reshape(ids, (figure) => turned(figure, pivot, angle));
