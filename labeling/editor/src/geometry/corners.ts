import { fewestCorners, mapRings, type Figure } from "./figure";
import type { Point, Ring } from "./plane";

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

export function withCornerAfter(figure: Figure, corner: Corner, at: Point): Figure {
  return replaceCorner(figure, corner, [corner.at, at]);
}

/** A hole or a part goes with the last corner that it could spare. */
export function withoutCorner(figure: Figure, corner: Corner): Figure {
  const isWhole = (ring: Ring) => ring.length >= fewestCorners(figure);
  const parts = replaceCorner(figure, corner, []).parts.filter(([outer]) => isWhole(outer));
  return { ...figure, parts: parts.map((rings) => rings.filter(isWhole)) };
}
