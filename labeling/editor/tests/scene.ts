/** A 100 m task far from the origin of Web Mercator, where rounding errors show. */
import fc from "fast-check";

import type { Shape } from "../src/document/document";
import { geometryOf, outlineOf, type Geometry } from "../src/geometry/outline";
import { plus, rotate, type Point, type Ring } from "../src/geometry/plane";
import type { HubClient } from "../src/hub/client";
import type { Assignment, EditorConfig } from "../src/hub/protocol";
import type { Pointer } from "../src/tools/tool";
import { Workspace } from "../src/work/workspace";

const ORIGIN: Point = [9_520_000, 3_202_000];

export const at = (x: number, y: number): Point => plus(ORIGIN, [x, y]);

/** A ring from x, y, x, y, ... */
export function ring(...numbers: number[]): Ring {
  return numbers.flatMap((x, index) => (index % 2 ? [] : [at(x, numbers[index + 1])]));
}

export const boxRing = (x: number, y: number, side = 10) =>
  ring(x, y, x + side, y, x + side, y + side, x, y + side);
export const box = (x: number, y: number, side = 10): Geometry => geometryOf([[boxRing(x, y, side)]]);
export const pointer = (x: number, y: number): Pointer => ({ at: at(x, y), reach: 1, snapping: true });

/** The inverse of `ring`, to the centimetre. */
export function cornersIn({ geometry }: Pick<Shape, "geometry">): number[] {
  const centimetres = (value: number) => Math.round(value * 100) / 100 + 0;
  return outlineOf(geometry)[0][0].flatMap(([x, y]) => [x - ORIGIN[0], y - ORIGIN[1]].map(centimetres));
}

export const label = (id: number, geometry: Geometry, footprint: number | null = null) => {
  return { id, geometry, class_name: "house", footprint };
};
export const suggestion = (id: number, geometry: Geometry) => ({
  id,
  geometry,
  class_name: "shed",
  confidence: 0.8,
});

export function workspace(
  given: Partial<Assignment> = {},
  trace: HubClient["trace"] = () => Promise.resolve({ outlines: [] }),
): Workspace {
  const classes = ["house", "shed"].map((name) => ({ name, title: name, colour: "#ffffff" }));
  const config = {
    purpose: "map",
    recipe: { thing: "building", things: "buildings", instructions: "", classes },
  };
  const assignment: Assignment = {
    lease: { id: "lease", url: "/lease/", renew_seconds: 60 },
    task: { id: 1, geometry: box(0, 0, 100), blind: false },
    labels: [],
    footprints: [],
    gone: [],
    suggestions: [],
    neighbours: [],
    submission: null,
    review: null,
    ...given,
  };
  return new Workspace(config as EditorConfig, assignment, { trace }, () => undefined);
}

export const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1e6 }).map((n) => min + ((max - min) * n) / 1e6);

export const anyPoint = fc.tuple(between(0, 100), between(0, 100)).map(([x, y]) => at(x, y));

/** Corners at increasing angles about a centre, which can never cross. */
export const simpleRing: fc.Arbitrary<Ring> = fc
  .tuple(anyPoint, fc.array(fc.tuple(between(2, 20), between(0, 0.8)), { minLength: 4, maxLength: 14 }))
  .map(([centre, spokes]) =>
    spokes.map(([radius, lag], index) =>
      plus(centre, rotate([radius, 0], (2 * Math.PI * (index + lag)) / spokes.length)),
    ),
  );
