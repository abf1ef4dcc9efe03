import { dot, minus, plus, rotate, times, type Point, type Ring } from "./plane";

/** The rectangle that stands on the wall from `start` to `end`, with its far wall through `across`. */
export function rectangleOn(start: Point, end: Point, across: Point): Ring {
  const [x, y] = minus(end, start);
  const normal: Point = [-y, x];
  const depth = times(normal, dot(minus(across, start), normal) / dot(normal, normal));
  return [start, end, plus(end, depth), plus(start, depth)];
}

/** The rectangle with these two opposite corners, whose walls run along and across the bearing `axis`. */
export function rectangleAcross(start: Point, end: Point, axis: number): Ring {
  const along = rotate([1, 0], axis);
  const wall = times(along, dot(minus(end, start), along));
  return [start, plus(start, wall), end, minus(end, wall)];
}
