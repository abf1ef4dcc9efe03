import type { Position } from "geojson";

import type { Point } from "./plane";

const EARTH_RADIUS = 6378137;
const RADIANS = Math.PI / 180;

export function project([longitude, latitude]: Position): Point {
  return [EARTH_RADIUS * longitude * RADIANS, EARTH_RADIUS * Math.asinh(Math.tan(latitude * RADIANS))];
}

/** Rounded to a tenth of a millimetre, so that a corner snapped to another gets the very same numbers. */
export function unproject([x, y]: Point): Position {
  const radians = [x / EARTH_RADIUS, Math.atan(Math.sinh(y / EARTH_RADIUS))];
  return radians.map((angle) => Math.round((angle / RADIANS) * 1e9) / 1e9);
}

export const unitsPerMetre = ([, y]: Point): number => Math.cosh(y / EARTH_RADIUS);
