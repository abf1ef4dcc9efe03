/** A 100 m task far from the origin of Web Mercator, where rounding errors show. */
import fc from "fast-check";

import type { Command } from "../src/commands/command";
import type { Shape } from "../src/document/document";
import { areaIn, figureOf, geometryOf, lineAlong, type Figure, type Geometry } from "../src/geometry/figure";
import { plus, rotate, type Point, type Ring } from "../src/geometry/plane";
import type { HubClient } from "../src/hub/client";
import {
  emptyAssignment,
  type Assignment,
  type Label,
  type Recipe,
  type WorkConfig,
} from "../src/hub/protocol";
import type { Pointer } from "../src/tools/tool";
import { Preferences } from "../src/work/preferences";
import { Workspace } from "../src/work/workspace";

const ORIGIN: Point = [9_520_000, 3_202_000];

export const at = (x: number, y: number): Point => plus(ORIGIN, [x, y]);

/** A ring from x, y, x, y, ... */
export function ring(...numbers: number[]): Ring {
  return numbers.flatMap((x, index) => (index % 2 ? [] : [at(x, numbers[index + 1])]));
}

export const boxRing = (x: number, y: number, side = 10) =>
  ring(x, y, x + side, y, x + side, y + side, x, y + side);
export const box = (x: number, y: number, side = 10): Geometry => geometryOf(areaIn(boxRing(x, y, side)));
export const area = (...rings: Ring[]): Figure => ({ parts: [rings], isLine: false });
export const path = (...numbers: number[]): Figure => lineAlong(ring(...numbers));
export const pointer = (x: number, y: number): Pointer => ({ at: at(x, y), reach: 1, snapping: true });

/** The inverse of `ring`, to the centimetre. */
export function cornersIn({ geometry }: Pick<Shape, "geometry">): number[] {
  const centimetres = (value: number) => Math.round(value * 100) / 100 + 0;
  return figureOf(geometry).parts[0][0].flatMap(([x, y]) => [x - ORIGIN[0], y - ORIGIN[1]].map(centimetres));
}

export const label = (id: number, geometry: Geometry, footprint: number | null = null): Label => {
  return {
    id,
    geometry,
    class_name: "house",
    attributes: {},
    origin: footprint ? "imported" : "drawn",
    footprint,
  };
};
export const footprint = (id: number, geometry: Geometry) => ({ id, geometry, attributes: {} });
export const neighbour = (geometry: Geometry) => ({ geometry, kind: "label" as const });
export const suggestion = (id: number, geometry: Geometry, confidence = 0.8) => ({
  id,
  geometry,
  class_name: "shed",
  confidence,
});

export const RECIPE: Recipe = {
  shape: "outline",
  cells: false,
  thing: "building",
  things: "buildings",
  instructions: "",
  classes: ["house", "shed"].map((name) => ({ name, title: name, colour: "#ffffff" })),
  attributes: [],
};

export function workspace(
  given: Partial<Assignment> = {},
  recipe: Partial<Recipe> = {},
  trace: HubClient["trace"] = () => Promise.resolve({ outlines: [] }),
): Workspace {
  const config = { purpose: "map", recipe: { ...RECIPE, ...recipe } } as WorkConfig;
  const assignment = { ...emptyAssignment(box(0, 0, 100)), ...given };
  return new Workspace(config, assignment, new Preferences(), { trace }, () => undefined);
}

export function click(work: Workspace, ...numbers: number[]): void {
  for (let index = 0; index < numbers.length; index += 2)
    work.tool.click(pointer(numbers[index], numbers[index + 1]));
}

export function press(work: Workspace, commands: readonly Command[], ...keys: string[]): void {
  for (const key of keys)
    commands.find((one) => one.keys?.includes(key) && one.available?.(work) !== false)?.run(work);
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
