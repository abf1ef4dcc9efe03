import { describe, expect, it } from "vitest";

import type { Workspace } from "../src/work/workspace";
import { box, cornersIn, label, pointer, suggestion, workspace } from "./scene";

function click(work: Workspace, ...numbers: number[]): void {
  for (let index = 0; index < numbers.length; index += 2)
    work.tool.click(pointer(numbers[index], numbers[index + 1]));
}

describe("the outline tool", () => {
  it.each([
    ["the first corner", [0.3, 0.3]],
    ["the last corner again", [5, 8]],
  ])("closes on %s", (_, closing) => {
    const work = workspace();
    work.use("polygon");
    click(work, 0, 0, 10, 0, 5, 8, ...closing);
    expect(work.doc.map(cornersIn)).toEqual([[0, 0, 10, 0, 5, 8]]);
    expect(work.drawing).toBe(false);
  });

  it("snaps to footprints and neighbours, but not to suggestions", () => {
    const work = workspace({
      footprints: [{ id: 1, geometry: box(0, 0) }],
      neighbours: [{ geometry: box(20, 0) }],
      suggestions: [suggestion(1, box(10, 20))],
    });
    work.use("polygon");
    click(work, 10.3, 0.3, 19.6, 5, 15, 19.7);
    work.tool.finish?.();
    expect(cornersIn(work.doc[2])).toEqual([10, 0, 20, 5, 15, 19.7]);
  });

  it("places one corner for two clicks that snap to the same place", () => {
    const work = workspace({ labels: [label(1, box(0, 0))] });
    work.use("polygon");
    click(work, 10.5, 0, 10, -0.5);
    expect(work.tool.placed).toHaveLength(1);
  });
});

describe("the rectangle tool", () => {
  it("ignores double clicks, and gives each shape its own id", () => {
    const work = workspace();
    work.use("rectangle");
    click(work, 0, 0, 0, 0, 10, 0, 10, 0, 3, 6, 20, 0, 30, 0, 25, 5);
    expect(cornersIn(work.doc[0])).toEqual([0, 0, 10, 0, 10, 6, 0, 6]);
    expect(new Set(work.doc.map(({ id }) => id)).size).toBe(2);
  });
});

describe("the select tool", () => {
  it.each([
    ["moves a corner, snapping it", [10, 10], [19.6, 10.3], [0, 0, 10, 0, 20, 10, 0, 10]],
    ["pulls a new corner from a wall", [5, 0], [5, -3], [0, 0, 5, -3, 10, 0, 10, 10, 0, 10]],
    ["moves the shape", [4, 4], [5, 6], [1, 2, 11, 2, 11, 12, 1, 12]],
  ])("%s", (_, from, to, expected) => {
    const work = workspace({ labels: [label(1, box(0, 0)), label(2, box(20, 0))] });
    click(work, 5, 5);
    work.tool.grab?.(pointer(from[0], from[1]))?.drop(pointer(to[0], to[1]));
    expect(cornersIn(work.doc[0])).toEqual(expected);
  });

  it("lets the map pan from a shape that is not selected", () => {
    expect(workspace({ labels: [label(1, box(0, 0))] }).tool.grab?.(pointer(5, 5))).toBeNull();
  });
});
