import { dot, minus, plus, times, type Point, type Ring } from "./plane";

/** The rectangle that stands on the wall from `start` to `end`, with its far wall through `across`. */
export function rectangleOn(start: Point, end: Point, across: Point): Ring {
  const [x, y] = minus(end, start);
  const normal: Point = [-y, x];
  const depth = times(normal, dot(minus(across, start), normal) / dot(normal, normal));
  return [start, end, plus(end, depth), plus(start, depth)];
}
