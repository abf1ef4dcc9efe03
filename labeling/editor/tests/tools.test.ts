import { describe, expect, it } from "vitest";

import { figureIn, idsOf } from "../src/document/document";
import { areaOf, geometryOf } from "../src/geometry/figure";
import {
  area,
  box,
  click,
  cornersIn,
  footprint,
  label,
  neighbour,
  path,
  pointer,
  ring,
  suggestion,
  workspace,
} from "./scene";

const areas = ({ doc }: ReturnType<typeof workspace>) =>
  doc.map((shape) => Math.round(areaOf(figureIn(shape))));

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
      footprints: [footprint(1, box(0, 0))],
      neighbours: [neighbour(box(20, 0))],
      suggestions: [suggestion(1, box(10, 20))],
    });
    work.use("polygon");
    click(work, 10.3, 0.3, 19.6, 5, 15, 19.7);
    work.tool.finish?.();
    expect(cornersIn(work.doc[2])).toEqual([10, 0, 20, 5, 15, 19.7]);
  });

  it("finishes what is drawn when another tool is taken", () => {
    const work = workspace();
    work.use("polygon");
    click(work, 0, 0, 10, 0, 5, 8);
    work.use("select");
    expect(work.doc).toHaveLength(1);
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
    ["pushes a wall up to its neighbour", [10, 2.5], [19.6, 4], [0, 0, 20, 0, 20, 10, 0, 10]],
    ["moves the shape", [4, 4], [5, 6], [1, 2, 11, 2, 11, 12, 1, 12]],
    ["moves the shape until its nearest corner snaps", [8, 8], [17.7, 8.2], [10, 0, 20, 0, 20, 10, 10, 10]],
    ["turns the shape by its handle", [5, 12.4], [-9, 5], [10, 0, 10, 10, 0, 10, 0, 0]],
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

describe("the aligned tool", () => {
  const slanted = geometryOf(area(ring(50, 50, 58, 56, 55, 60, 47, 54)));

  it("follows the selected building, and otherwise the last one", () => {
    const work = workspace({ labels: [label(1, slanted), label(2, box(80, 80))] });
    work.use("aligned");
    click(work, 0, 0, 6, 4);
    work.select(["label-1"]);
    click(work, 20, 0, 25, 10, 30, 0, 35, 10);
    const [upright, first, second] = work.doc.slice(2).map(cornersIn);
    expect(upright).toEqual([0, 0, 6, 0, 6, 4, 0, 4]);
    expect(first).toEqual([20, 0, 28, 6, 25, 10, 17, 4]);
    expect(second).toEqual([30, 0, 38, 6, 35, 10, 27, 4]);
  });
});

describe("the circle tool", () => {
  it("goes through both clicks", () => {
    const work = workspace();
    work.use("circle");
    click(work, 0, 0, 0, 0, 10, 0);
    expect(areaOf(figureIn(work.doc[0])) / (25 * Math.PI)).toBeCloseTo(1, 1);
  });
});

describe("the line tool", () => {
  it("snaps to lines and to the border, and may close a loop", () => {
    const work = workspace({ labels: [label(1, geometryOf(path(0, 50, 100, 50)))] }, { shape: "line" });
    work.use("line");
    click(work, 30, 50.3, 30, 70, 40, 70, 30, 50.2, 10, 99.6, 10, 99.6);
    expect(cornersIn(work.doc[1])).toEqual([30, 50, 30, 70, 40, 70, 30, 50, 10, 100]);
  });
});

describe("the split tool", () => {
  const splitting = (shape = box(0, 0)) => {
    const work = workspace({ suggestions: [suggestion(1, shape)] });
    work.pick("suggestion-1");
    work.use("split");
    return work;
  };

  it("cuts as soon as the line is across, even from wall to wall", () => {
    const work = splitting();
    click(work, 4, 0.3, 4, 9.7);
    expect([areas(work).sort(), work.toolName]).toEqual([[40, 60], "select"]);
  });

  it("waits for a line that bends", () => {
    const work = splitting();
    click(work, 5, -3, 5, 5);
    expect(work.drawing).toBe(true);
    click(work, 14, 5);
    expect(areas(work).sort()).toEqual([25, 75]);
  });

  it("runs a short line on to the walls, and says so when one misses", () => {
    const work = splitting();
    click(work, 20, 0, 20, 10, 20, 10);
    expect(work.tool.hint).toContain("does not split");
    click(work, 3, 3, 3, 7, 3, 7);
    expect(areas(work).sort()).toEqual([30, 70]);
  });

  it("splits a line with one click", () => {
    const work = splitting(geometryOf(path(0, 0, 10, 0, 10, 10)));
    click(work, 4, 0.5);
    expect(work.doc.map(cornersIn)).toEqual([
      [0, 0, 4, 0],
      [4, 0, 10, 0, 10, 10],
    ]);
  });
});

describe("the hole tool", () => {
  it.each([
    ["a courtyard", [5, 5, 15, 5, 15, 15, 5, 15, 5, 5], 300],
    ["a notch from a wall", [5, 0.2, 15, 0.2, 15, 5, 5, 5, 5, 0.2], 350],
    ["nothing if it misses", [30, 5, 35, 5, 35, 15, 30, 5], 400],
    ["nothing if it would leave nothing", [-5, -5, 60, -5, -5, 60, -5, -5], 400],
  ])("cuts %s", (_, clicks, left) => {
    const work = workspace({ labels: [label(1, box(0, 0, 20))] });
    work.pick("label-1");
    work.use("hole");
    click(work, ...clicks);
    expect(areas(work)).toEqual([left]);
  });
});

describe("a box", () => {
  const given = {
    footprints: [footprint(1, box(0, 0))],
    suggestions: [suggestion(1, box(20, 0)), suggestion(2, box(40, 0), 0.3), suggestion(3, box(56, 0))],
  };

  it("accepts only the suggestions in sight whose middle it holds", () => {
    const work = workspace(given);
    work.preferences.confidence = 0.5;
    work.use("acceptBox");
    work.tool.grab?.(pointer(-5, -5))?.drop(pointer(60, 15));
    expect(work.doc.map(({ status }) => status)).toEqual(["footprint", "label", "suggestion", "suggestion"]);
  });

  it("adds to the selection while Shift is held, as a click does", () => {
    const work = workspace(given);
    work.tool.grab?.({ ...pointer(-5, -5), shift: true })?.drop(pointer(32, 15));
    for (const x of [5, 60]) work.tool.click({ ...pointer(x, 5), shift: true });
    expect(idsOf(work.selection)).toEqual(["suggestion-1", "suggestion-3"]);
  });
});
