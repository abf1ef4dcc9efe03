import { largest, tidied } from "./clipping";
import { figureOf, geometryOf, mapRings, wallsIn, type Figure } from "./figure";
import { closestOnWall, crossing, distance, wallsOf, type Point, type Ring, type Wall } from "./plane";

/** Below the precision at which corners are stored. */
const TOUCHING = 1e-6;

/** A point where an area's outline crosses or touches itself. Separate rings may touch, but not cross. */
export function selfCrossing(figure: Figure): Point | null {
  if (figure.isLine) return null;
  for (const ring of figure.parts.flat()) {
    for (const [index, wall] of wallsOf(ring).entries()) {
      const next = (index + 1) % ring.length;
      const touching = ring.find((corner, other) => other !== index && other !== next && isOn(wall, corner));
      if (touching) return touching;
    }
  }
  return firstCrossing(wallsIn(figure))?.at ?? null;
}

/** The area that a crossed outline was meant to have. Null if it encloses nothing. */
export function untangled(figure: Figure): Figure | null {
  const reordered = mapRings(figure, inOrder);
  const mended = selfCrossing(reordered) ? largest(tidied(reordered)) : reordered;
  // Rounding may close a gap again, so it is the stored form that is checked.
  return mended && !selfCrossing(figureOf(geometryOf(mended))) ? mended : null;
}

/** Corners clicked out of turn are the usual cause. Each reversal shortens the ring, so this ends. */
function inOrder(ring: Ring): Ring {
  let corners = ring;
  for (let found; (found = firstCrossing(wallsOf(corners)));) {
    const [from, to] = [found.first + 1, found.second + 1];
    corners = [...corners.slice(0, from), ...corners.slice(from, to).reverse(), ...corners.slice(to)];
  }
  return corners;
}

function firstCrossing(walls: readonly Wall[]): { first: number; second: number; at: Point } | null {
  for (let first = 0; first < walls.length; first++) {
    for (let second = first + 1; second < walls.length; second++) {
      const at = crossing(walls[first], walls[second]);
      if (at) return { first, second, at };
    }
  }
  return null;
}

function isOn(wall: Wall, point: Point): boolean {
  return distance(closestOnWall(wall, point), point) < TOUCHING;
}
