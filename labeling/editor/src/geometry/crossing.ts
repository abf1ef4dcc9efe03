import type { Outline } from "./outline";
import { closestOnWall, cross, distance, minus, plus, times, wallsOf, type Point, type Wall } from "./plane";

/** Below the precision at which corners are stored. */
const TOUCHING = 1e-6;

/** A point where the outline crosses or touches itself. Separate rings may touch, but not cross. */
export function selfCrossing(outline: Outline): Point | null {
  const rings = outline.flat();
  for (const ring of rings) {
    const walls = wallsOf(ring);
    for (const [index, wall] of walls.entries()) {
      const ends = [index, (index + 1) % ring.length];
      const touching = ring.find((corner, other) => !ends.includes(other) && isOn(wall, corner));
      if (touching) return touching;
    }
  }
  const walls = rings.flatMap(wallsOf);
  for (const [index, wall] of walls.entries()) {
    for (const other of walls.slice(index + 1)) {
      const point = crossing(wall, other);
      if (point) return point;
    }
  }
  return null;
}

function isOn(wall: Wall, point: Point): boolean {
  return distance(closestOnWall(wall, point), point) < TOUCHING;
}

function crossing([a, b]: Wall, [c, d]: Wall): Point | null {
  const side = (from: Point, to: Point, point: Point) => cross(minus(to, from), minus(point, from));
  const [sideA, sideB] = [side(c, d, a), side(c, d, b)];
  if (sideA * sideB >= 0 || side(a, b, c) * side(a, b, d) >= 0) return null;
  return plus(a, times(minus(b, a), sideA / (sideA - sideB)));
}
