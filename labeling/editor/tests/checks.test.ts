import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { accept } from "../src/actions/accept";
import { excuse } from "../src/checks/all";
import { answerOf } from "../src/document/answer";
import { figureIn } from "../src/document/document";
import { circleAcross } from "../src/geometry/circle";
import { areaOf, geometryOf, type Figure } from "../src/geometry/figure";
import { remarksOn } from "../src/practice/feedback";
import {
  anyPoint,
  area,
  at,
  box,
  boxRing,
  cornersIn,
  footprint,
  label,
  neighbour,
  path,
  RECIPE,
  ring,
  simpleRing,
  workspace,
} from "./scene";

function drawing(figure: Figure) {
  const work = workspace({
    labels: [label(1, box(0, 0))],
    footprints: [footprint(7, box(20, 0))],
    neighbours: [neighbour(box(96, 0))],
    other_tasks: [box(100, 0, 100)],
  });
  work.addLabel(figure);
  return work;
}

describe("each check", () => {
  it.each([
    ["selfCrossed", true, ring(40, 40, 50, 50, 50, 40, 40, 50), 100],
    ["sliver", false, ring(40, 40, 60, 40, 60, 40.3), undefined],
    ["sliver", true, boxRing(40, 40, 0.2), undefined],
    ["neighbouringTask", false, boxRing(97, 40), undefined],
    ["neighbouringTask", true, boxRing(105, 40), undefined],
    ["duplicate", false, boxRing(1, 1), undefined],
    ["duplicate", false, boxRing(94, 0), undefined],
    ["overlap", false, boxRing(8, 0), 80],
    ["overlap", false, boxRing(88, 0), 80],
    ["overlap", false, boxRing(2, 2, 3), undefined],
    ["unsquared", false, ring(40, 40, 50, 41, 50, 50, 40, 50), 95],
  ])("finds %s, and one fix ends it", (check, blocks, corners, left) => {
    const work = drawing(area(corners));
    expect(work.problems.map((one) => [one.check, one.blocks === true, one.shapeId])).toEqual([
      [check, blocks, "new-1"],
    ]);
    work.perform(work.problems[0].fix.action);
    const mended = work.doc.find(({ id }) => id === "new-1");
    expect([work.problems, mended && Math.round(areaOf(figureIn(mended)))]).toEqual([[], left]);
  });

  it.each([
    ["a shared wall", boxRing(10, 0)],
    ["a circle", circleAcross(at(40, 40), at(48, 40))],
    ["a slanted wall", ring(40, 40, 50, 44, 50, 50, 40, 50)],
    ["a roof across the border that is this task's", boxRing(93, 40)],
    ["a roof across the edge of the project", boxRing(-7, 40)],
  ])("passes %s", (_, corners) => {
    expect(drawing(area(corners)).problems).toEqual([]);
  });

  it("trims a shape that lies across another into both of its ends", () => {
    const work = drawing(area(ring(-8, 3, 19, 3, 19, 6, -8, 6)));
    work.perform(work.problems[0].fix.action);
    expect(work.doc.slice(2).map((shape) => Math.round(areaOf(figureIn(shape))))).toEqual([27, 24]);
  });

  it("untangles an outline that only touches itself", () => {
    const work = drawing(area(ring(40, 40, 60, 40, 60, 60, 50, 60, 55, 50, 45, 50, 50, 60, 40, 60)));
    work.perform(work.problems[0].fix.action);
    expect(work.problems.filter(({ blocks }) => blocks)).toEqual([]);
    expect(areaOf(figureIn(work.doc[2]))).toBeCloseTo(350, -1);
  });

  it("gives a footprint the outline that repeats it", () => {
    const work = drawing(area(boxRing(21, 1)));
    work.perform(work.problems[0].fix.action);
    expect(answerOf(work.doc, RECIPE).labels.map((one) => one.footprint)).toEqual([undefined, 7]);
    expect(cornersIn(work.doc[1])).toEqual([21, 1, 31, 1, 31, 11, 21, 11]);
  });

  it("holds nothing against footprints that were kept as they came", () => {
    const skewed = geometryOf(area(ring(8, 0, 18, 1, 18, 10, 8, 10)));
    const work = workspace({ footprints: [footprint(1, box(0, 0)), footprint(2, skewed)] });
    work.perform(accept(["footprint-1", "footprint-2"]));
    expect(work.problems).toEqual([]);
  });

  it("tells a line drawn twice from one that crosses", () => {
    const work = workspace({ labels: [label(1, geometryOf(path(0, 50, 100, 50)))] }, { shape: "line" });
    for (const line of [path(50, 0, 50, 100), path(-20, 20, 120, 20), path(10, 51, 40, 50.5)])
      work.addLabel(line);
    expect(work.problems.map(({ check, shapeId }) => [check, shapeId])).toEqual([["duplicate", "new-3"]]);
  });

  it("lets an area lean and pass the border, and merges two that overlap", () => {
    const work = workspace({ labels: [label(1, box(0, 0))] }, { shape: "area" });
    for (const corners of [boxRing(96, 40), boxRing(5, 0), boxRing(105, 70)]) work.addLabel(area(corners));
    expect(work.problems.map(({ check }) => check)).toEqual(["outsideTask", "areaOverlap"]);
    for (const { fix } of work.problems) work.perform(fix.action);
    expect([work.problems.length, work.doc.length]).toEqual([0, 2]);
  });

  it("can be dismissed, unless the hub would refuse the shape", () => {
    const [warned, blocked] = [boxRing(8, 0), boxRing(105, 40)].map((corners) => drawing(area(corners)));
    for (const work of [warned, blocked]) work.perform(excuse(work.problems[0]));
    expect([warned.problems.length, blocked.problems.length]).toEqual([0, 1]);
  });
});

describe("any mess", () => {
  it("is cleared by pressing the fix again and again", () => {
    const anyRing = fc.oneof(simpleRing, fc.array(anyPoint, { minLength: 3, maxLength: 6 }));
    fc.assert(
      fc.property(fc.array(anyRing, { minLength: 1, maxLength: 6 }), (rings) => {
        const work = drawing(area(boxRing(50, 50)));
        for (const corners of rings) work.addLabel(area(corners));
        for (let presses = 0; presses < 60 && work.problems.length; presses++) {
          expect(work.perform(work.problems[0].fix.action)).toBe(true);
        }
        expect(work.problems).toEqual([]);
      }),
    );
  });
});

describe("practice feedback", () => {
  it("tells right, off, extra and missed apart", () => {
    const { doc } = workspace({
      labels: [box(0.3, 0), box(23, 0), box(60, 60)].map((one, id) => label(id, one)),
    });
    const answer = [0, 20, 40].map((x) => area(boxRing(x, 0)));
    expect(remarksOn(doc, answer).map(({ kind }) => kind)).toEqual(["right", "off", "extra", "missed"]);
  });
});
