/** Comparing figures by the ground that they share. A line stands for a strip along it. */
import { memoise } from "../memoise";
import { commonArea, strip } from "./clipping";
import { areaOf, boundsOf, metreAt, type Figure } from "./figure";

const HALF_WIDTH_METRES = 3;

export const bodyOf = memoise((figure: Figure) =>
  figure.isLine ? strip(figure, HALF_WIDTH_METRES * metreAt(figure)) : figure,
);

const sharerFor = memoise((a: Figure) => memoise((b: Figure) => commonArea(a, b)));

export function sharedArea(first: Figure, second: Figure): number {
  const [a, b] = [bodyOf(first), bodyOf(second)];
  const [[west, south, east, north], [left, bottom, right, top]] = [boundsOf(a), boundsOf(b)];
  return west < right && left < east && south < top && bottom < north ? sharerFor(a)(b) : 0;
}

export const sizeOf = (figure: Figure): number => areaOf(bodyOf(figure));

/** Intersection over union. */
export function likeness(a: Figure, b: Figure): number {
  const shared = sharedArea(a, b);
  return shared && shared / (sizeOf(a) + sizeOf(b) - shared);
}

/** How much of a figure lies under the others, from 0 to about 1. */
export function coveredShare(figure: Figure, others: readonly Figure[]): number {
  return others.reduce((sum, other) => sum + sharedArea(figure, other), 0) / sizeOf(figure);
}
