import { mapRings, type Outline } from "./outline";
import { wallsOf, type Point, type Ring } from "./plane";

/** A corner of an outline: its address, its place, and the place of the corner after it. */
export interface Corner {
  readonly part: number;
  readonly ring: number;
  readonly index: number;
  readonly at: Point;
  readonly next: Point;
}

export function cornersOf(outline: Outline): Corner[] {
  return outline.flatMap((rings, part) =>
    rings.flatMap((corners, ring) =>
      wallsOf(corners).map(([at, next], index) => ({ part, ring, index, at, next })),
    ),
  );
}

function replaceCorner(outline: Outline, corner: Corner, replacement: Ring): Outline {
  return mapRings(outline, (corners, part, ring) =>
    part === corner.part && ring === corner.ring
      ? [...corners.slice(0, corner.index), ...replacement, ...corners.slice(corner.index + 1)]
      : corners,
  );
}

export function withCornerMoved(outline: Outline, corner: Corner, to: Point): Outline {
  return replaceCorner(outline, corner, [to]);
}

export function withCornerAfter(outline: Outline, corner: Corner, at: Point): Outline {
  return replaceCorner(outline, corner, [corner.at, at]);
}

/** A hole or a part goes with its third-last corner. */
export function withoutCorner(outline: Outline, corner: Corner): Outline {
  return replaceCorner(outline, corner, [])
    .filter(([outer]) => outer.length >= 3)
    .map((rings) => rings.filter((ring) => ring.length >= 3));
}
