import type { MultiPolygon, Polygon } from "geojson";

import { memoise } from "../memoise";
import { project, unproject } from "./mercator";
import { distance, ringArea, wallsOf, type Point, type Ring } from "./plane";

/** WGS 84 GeoJSON, as the hub sends and takes it. */
export type Geometry = Polygon | MultiPolygon;

/** A geometry in the plane: parts, each an outer ring and then its holes. */
export type Outline = readonly (readonly Ring[])[];

export type Bounds = [west: number, south: number, east: number, north: number];

export const outlineOf = memoise((geometry: Geometry): Outline => {
  const parts = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
  return parts.map((rings) => rings.map((ring) => withoutRepeats(ring.map(project))));
});

function withoutRepeats(ring: Ring): Ring {
  return ring.filter((corner, index) => distance(corner, ring[(index + 1) % ring.length]) > 0);
}

export function geometryOf(outline: Outline): Geometry {
  const parts = outline.map((rings) => rings.map((ring) => [...ring, ring[0]].map(unproject)));
  return parts.length === 1
    ? { type: "Polygon", coordinates: parts[0] }
    : { type: "MultiPolygon", coordinates: parts };
}

export function mapRings(
  outline: Outline,
  change: (ring: Ring, part: number, index: number) => Ring,
): Outline {
  return outline.map((rings, part) => rings.map((ring, index) => change(ring, part, index)));
}

export const boundsOf = memoise((outline: Outline): Bounds => {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of outline.flat(2)) {
    [west, south, east, north] = [
      Math.min(west, x),
      Math.min(south, y),
      Math.max(east, x),
      Math.max(north, y),
    ];
  }
  return [west, south, east, north];
});

export function isNear([west, south, east, north]: Bounds, [x, y]: Point, reach: number): boolean {
  return x >= west - reach && x <= east + reach && y >= south - reach && y <= north + reach;
}

export function areaOf(outline: Outline): number {
  const areas = outline.flatMap((rings) => rings.map((ring, index) => (index ? -1 : 1) * ringArea(ring)));
  return areas.reduce((sum, area) => sum + area, 0);
}

/** Where a horizontal line enters and leaves the outline, from west to east. */
function passes(outline: Outline, y: number): number[] {
  return outline
    .flat()
    .flatMap(wallsOf)
    .filter(([a, b]) => a[1] > y !== b[1] > y)
    .map(([a, b]) => a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]))
    .sort((a, b) => a - b);
}

export function contains(outline: Outline, point: Point): boolean {
  if (!isNear(boundsOf(outline), point, 0)) return false;
  return passes(outline, point[1]).filter((x) => x > point[0]).length % 2 === 1;
}

/** A point well inside the outline, even one that bends or has a courtyard. */
export const middleOf = memoise((outline: Outline): Point => {
  const [west, south, , north] = boundsOf(outline.slice(0, 1));
  const y = (south + north) / 2;
  const xs = passes(outline, y);
  let [from, to] = [west, west];
  for (let index = 0; index < xs.length; index += 2) {
    if (xs[index + 1] - xs[index] > to - from) [from, to] = [xs[index], xs[index + 1]];
  }
  return [(from + to) / 2, y];
});
