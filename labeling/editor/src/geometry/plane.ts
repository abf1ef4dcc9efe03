/** Points in Web Mercator, where a right angle on the ground is a right angle on the screen. */
export type Point = readonly [number, number];

/** Corners in order. Where they close, the first is not repeated at the end. */
export type Ring = readonly Point[];

export type Wall = readonly [Point, Point];

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const times = (a: Point, factor: number): Point => [a[0] * factor, a[1] * factor];
export const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1];
export const cross = (a: Point, b: Point): number => a[0] * b[1] - a[1] * b[0];
export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const midpoint = (a: Point, b: Point): Point => times(plus(a, b), 0.5);

export function rotate([x, y]: Point, angle: number): Point {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos - y * sin, x * sin + y * cos];
}

export function wallsOf(ring: Ring): Wall[] {
  return ring.map((corner, index) => [corner, ring[(index + 1) % ring.length]]);
}

export const stretchesOf = (path: Ring): Wall[] => wallsOf(path).slice(0, -1);

export function crossing([a, b]: Wall, [c, d]: Wall): Point | null {
  const side = (from: Point, to: Point, point: Point) => cross(minus(to, from), minus(point, from));
  const [sideA, sideB] = [side(c, d, a), side(c, d, b)];
  if (sideA * sideB >= 0 || side(a, b, c) * side(a, b, d) >= 0) return null;
  return plus(a, times(minus(b, a), sideA / (sideA - sideB)));
}

export function bearing([start, end]: Wall): number {
  const [x, y] = minus(end, start);
  return Math.atan2(y, x);
}

export function closestOnWall([start, end]: Wall, point: Point): Point {
  const along = minus(end, start);
  const share = dot(minus(point, start), along) / dot(along, along) || 0;
  return plus(start, times(along, Math.min(1, Math.max(0, share))));
}

/** Positive if the ring runs anticlockwise. */
export function signedArea(ring: Ring): number {
  // Measured from a corner, because products of raw Mercator coordinates lose the digits that matter.
  const twice = wallsOf(ring).reduce((sum, [a, b]) => sum + cross(minus(a, ring[0]), minus(b, ring[0])), 0);
  return twice / 2;
}

export const ringArea = (ring: Ring): number => Math.abs(signedArea(ring));

/** The item nearest to a point, if any is within reach. */
export function nearest<T>(
  items: readonly T[],
  place: (item: T) => Point,
  to: Point,
  reach: number,
): T | null {
  let best: T | null = null;
  let limit = reach;
  for (const item of items) {
    const gap = distance(place(item), to);
    if (gap < limit) [best, limit] = [item, gap];
  }
  return best;
}
