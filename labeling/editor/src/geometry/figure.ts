import type { LineString, MultiLineString, MultiPolygon, Polygon, Position } from "geojson";

import { memoise } from "../memoise";
import { project, unitsPerMetre, unproject } from "./mercator";
import {
  distance,
  midpoint,
  plus,
  ringArea,
  stretchesOf,
  wallsOf,
  type Point,
  type Ring,
  type Wall,
} from "./plane";

/** WGS 84 GeoJSON, as the hub sends and takes it. */
export type Geometry = Polygon | MultiPolygon | LineString | MultiLineString;

/** A geometry in the plane. Each part of an area is an outer ring and then its holes; of a line, one path. */
export interface Figure {
  readonly parts: readonly (readonly Ring[])[];
  readonly isLine: boolean;
}

export type Bounds = [west: number, south: number, east: number, north: number];

/** The geometry of what has no place, such as a table's row. */
export const NOWHERE: Geometry = { type: "MultiPolygon", coordinates: [] };

export const areaIn = (ring: Ring): Figure => ({ parts: [[ring]], isLine: false });
export const lineAlong = (path: readonly Point[]): Figure => ({ parts: [[path]], isLine: true });

export function partsOf(geometry: Geometry): Position[][][] {
  switch (geometry.type) {
    case "LineString":
      return [[geometry.coordinates]];
    case "MultiLineString":
      return geometry.coordinates.map((path) => [path]);
    case "Polygon":
      return [geometry.coordinates];
    case "MultiPolygon":
      return geometry.coordinates;
  }
}

export const figureOf = memoise((geometry: Geometry): Figure => {
  const isLine = geometry.type.endsWith("LineString");
  const withoutRepeats = (ring: Ring) =>
    ring.filter((corner, index) =>
      isLine && index === ring.length - 1 ? true : distance(corner, ring[(index + 1) % ring.length]) > 0,
    );
  const parts = partsOf(geometry).map((rings) => rings.map((ring) => withoutRepeats(ring.map(project))));
  return { parts, isLine };
});

export function geometryOf({ parts, isLine }: Figure): Geometry {
  if (isLine) {
    const paths = parts.map(([path]) => path.map(unproject));
    return paths.length === 1
      ? { type: "LineString", coordinates: paths[0] }
      : { type: "MultiLineString", coordinates: paths };
  }
  const polygons = parts.map((rings) => rings.map((ring) => [...ring, ring[0]].map(unproject)));
  return polygons.length === 1
    ? { type: "Polygon", coordinates: polygons[0] }
    : { type: "MultiPolygon", coordinates: polygons };
}

export function mapRings(figure: Figure, change: (ring: Ring, part: number, index: number) => Ring): Figure {
  const parts = figure.parts.map((rings, part) => rings.map((ring, index) => change(ring, part, index)));
  return { ...figure, parts };
}

export const mapPoints = (figure: Figure, change: (point: Point) => Point): Figure =>
  mapRings(figure, (ring) => ring.map(change));

export const moved = (figure: Figure, by: Point): Figure => mapPoints(figure, (point) => plus(point, by));

export const pointsIn = memoise((figure: Figure): Point[] => figure.parts.flat(2));

export const wallsIn = memoise((figure: Figure): Wall[] =>
  figure.parts.flat().flatMap(figure.isLine ? stretchesOf : wallsOf),
);

export const fewestCorners = (figure: Figure): number => (figure.isLine ? 2 : 3);

export function boundsAround(points: Iterable<Point>): Bounds {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    west = Math.min(west, x);
    south = Math.min(south, y);
    east = Math.max(east, x);
    north = Math.max(north, y);
  }
  return [west, south, east, north];
}

export const boundsOf = memoise((figure: Figure): Bounds => boundsAround(pointsIn(figure)));

export const centreOf = ([west, south, east, north]: Bounds): Point => midpoint([west, south], [east, north]);

export function isNear([west, south, east, north]: Bounds, [x, y]: Point, reach: number): boolean {
  return x >= west - reach && x <= east + reach && y >= south - reach && y <= north + reach;
}

export const areaOf = memoise(({ parts, isLine }: Figure): number => {
  if (isLine) return 0;
  const areas = parts.flatMap((rings) => rings.map((ring, index) => (index ? -1 : 1) * ringArea(ring)));
  return areas.reduce((sum, area) => sum + area, 0);
});

export const lengthOf = (figure: Figure): number =>
  wallsIn(figure).reduce((sum, wall) => sum + distance(...wall), 0);

/** The length of a metre at this figure. */
export const metreAt = (figure: Figure): number => unitsPerMetre(figure.parts[0][0][0]);

/** Where a horizontal line enters and leaves the area, from west to east. */
function passes(area: Figure, y: number): number[] {
  return wallsIn(area)
    .filter(([a, b]) => a[1] > y !== b[1] > y)
    .map(([a, b]) => a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]))
    .sort((a, b) => a - b);
}

export function contains(figure: Figure, point: Point): boolean {
  if (figure.isLine || !isNear(boundsOf(figure), point, 0)) return false;
  return passes(figure, point[1]).filter((x) => x > point[0]).length % 2 === 1;
}

/** A point on a line, or well inside an area, even one that bends or has a courtyard. */
export const middleOf = memoise((figure: Figure): Point => {
  if (figure.isLine) {
    return midpoint(...wallsIn(figure).reduce((a, b) => (distance(...b) > distance(...a) ? b : a)));
  }
  const [west, south, , north] = boundsAround(figure.parts[0][0]);
  const y = (south + north) / 2;
  const xs = passes(figure, y);
  let [from, to] = [west, west];
  for (let index = 0; index < xs.length; index += 2) {
    if (xs[index + 1] - xs[index] > to - from) [from, to] = [xs[index], xs[index + 1]];
  }
  return [(from + to) / 2, y];
});
