import { fewestCorners, mapRings, type Figure } from "./figure";
import { cross, minus, plus, times, type Point, type Ring } from "./plane";

/** A corner of a figure: its address, its place, and the place of the corner after it, if a wall leads there. */
export interface Corner {
  readonly part: number;
  readonly ring: number;
  readonly index: number;
  readonly at: Point;
  readonly next?: Point;
}

export function cornersOf({ parts, isLine }: Figure): Corner[] {
  return parts.flatMap((rings, part) =>
    rings.flatMap((corners, ring) =>
      corners.map((at, index) => {
        return { part, ring, index, at, next: corners[isLine ? index + 1 : (index + 1) % corners.length] };
      }),
    ),
  );
}

export const isSameCorner = (a: Corner, b: Corner): boolean =>
  a.part === b.part && a.ring === b.ring && a.index === b.index;

function replaceCorner(figure: Figure, corner: Corner, replacement: Ring): Figure {
  return mapRings(figure, (corners, part, ring) =>
    part === corner.part && ring === corner.ring
      ? [...corners.slice(0, corner.index), ...replacement, ...corners.slice(corner.index + 1)]
      : corners,
  );
}

export function withCornerMoved(figure: Figure, corner: Corner, to: Point): Figure {
  return replaceCorner(figure, corner, [to]);
}

/** Pushes the wall after a corner until it runs through a point. The walls at its ends keep their bearings. */
export function withWallPushed(figure: Figure, corner: Corner, through: Point): Figure {
  return mapRings(figure, (corners, part, ring) => {
    if (part !== corner.part || ring !== corner.ring) return corners;
    const at = (places: number) => corners[(corner.index + places + corners.length) % corners.length];
    const along = minus(at(1), at(0));
    const slid = (end: Point, beyond: Point): Point => {
      const side = minus(end, beyond);
      // A side that hardly turns from the wall would send its corner far away.
      const isSteep = Math.abs(cross(along, side)) > 0.5 * Math.hypot(...along) * Math.hypot(...side);
      const rail: Point = isSteep ? side : [-along[1], along[0]];
      return plus(end, times(rail, cross(along, minus(through, end)) / cross(along, rail)));
    };
    return corners.map((one) => (one === at(0) ? slid(one, at(-1)) : one === at(1) ? slid(one, at(2)) : one));
  });
}

export function withCornerAfter(figure: Figure, corner: Corner, at: Point): Figure {
  return replaceCorner(figure, corner, [corner.at, at]);
}

/** A hole or a part goes with the last corner that it could spare. */
export function withoutCorner(figure: Figure, corner: Corner): Figure {
  const isWhole = (ring: Ring) => ring.length >= fewestCorners(figure);
  const parts = replaceCorner(figure, corner, []).parts.filter(([outer]) => isWhole(outer));
  return { ...figure, parts: parts.map((rings) => rings.filter(isWhole)) };
}
