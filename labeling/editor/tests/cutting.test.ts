import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { cutOut, splitAlong } from "../src/actions/cut";
import { discard } from "../src/actions/discard";
import { duplicate } from "../src/actions/draw";
import { addMissing, useInstead } from "../src/actions/late";
import { merge } from "../src/actions/merge";
import { answerOf } from "../src/document/answer";
import { figureIn, idsOf, type Doc } from "../src/document/document";
import { commonArea } from "../src/geometry/clipping";
import { selfCrossing, untangled } from "../src/geometry/crossing";
import { areaOf, geometryOf, lineAlong, middleOf, pointsIn } from "../src/geometry/figure";
import { minus, plus, rotate } from "../src/geometry/plane";
import {
  anyPoint,
  area,
  between,
  box,
  cornersIn,
  footprint,
  label,
  path,
  RECIPE,
  simpleRing,
  suggestion,
  workspace,
} from "./scene";

const total = (doc: Doc) => doc.reduce((sum, shape) => sum + areaOf(figureIn(shape)), 0);
const isValid = (doc: Doc) => doc.every((shape) => selfCrossing(figureIn(shape)) === null);

describe("any shape", () => {
  it("splits into valid pieces that do not overlap, and merges back", () => {
    fc.assert(
      fc.property(simpleRing, between(0, Math.PI), (corners, angle) => {
        const start = workspace({ labels: [label(1, geometryOf(area(corners)))] }).doc;
        const [middle, reach] = [middleOf(area(corners)), rotate([60, 0], angle)];
        const pieces = splitAlong("label-1", lineAlong([minus(middle, reach), plus(middle, reach)]))(start);
        expect(pieces.length).toBeGreaterThan(1);
        expect(isValid(pieces)).toBe(true);
        expect(Math.abs(total(pieces) - total(start))).toBeLessThan(0.15);
        expect(commonArea(figureIn(pieces[0]), figureIn(pieces[1]))).toBeLessThan(0.01);

        const whole = merge(idsOf(pieces))(pieces);
        expect([whole.length, isValid(whole)]).toEqual([1, true]);
        expect(Math.abs(total(whole) - total(start))).toBeLessThan(0.15);
      }),
      { numRuns: 300 },
    );
  });

  it("loses just the ground that is cut out of it", () => {
    fc.assert(
      fc.property(simpleRing, simpleRing, (corners, hole) => {
        const start = workspace({ labels: [label(1, geometryOf(area(corners)))] }).doc;
        const cut = cutOut("label-1", area(hole))(start);
        const taken = cut === start ? 0 : commonArea(area(corners), area(hole));
        expect(isValid(cut)).toBe(true);
        expect(Math.abs(total(start) - taken - total(cut))).toBeLessThan(0.15);
      }),
      { numRuns: 300 },
    );
  });

  it("can be untangled", () => {
    fc.assert(
      fc.property(fc.array(anyPoint, { minLength: 4, maxLength: 10 }), (corners) => {
        const mended = untangled(area(corners));
        expect(mended && selfCrossing(mended)).toBeNull();
      }),
    );
  });
});

describe("merging", () => {
  it("leaves no corner where the shared wall was, and keeps the others exactly", () => {
    const { doc } = workspace({ labels: [label(1, box(0, 0)), label(2, box(10, 0))] });
    const [merged] = merge(idsOf(doc))(doc);
    const known = doc.flatMap((shape) => pointsIn(figureIn(shape)));
    expect(pointsIn(figureIn(merged))).toHaveLength(4);
    for (const corner of pointsIn(figureIn(merged))) expect(known).toContainEqual(corner);
  });

  it("closes a narrow gap, but not a street", () => {
    const { doc } = workspace({
      labels: [label(1, box(0, 0)), label(2, box(10.3, 0)), label(3, box(25, 0))],
    });
    expect(merge(["label-1", "label-2"])(doc)).toHaveLength(2);
    expect(merge(["label-2", "label-3"])(doc)).toBe(doc);
  });

  it("joins lines whichever way they were drawn", () => {
    const { doc } = workspace({
      labels: [path(0, 0, 10, 0), path(20, 5, 10, 0)].map((one, id) => label(id, geometryOf(one))),
    });
    expect(merge(idsOf(doc))(doc).map(cornersIn)).toEqual([[0, 0, 10, 0, 20, 5]]);
  });

  it("keeps a footprint's licence, and calls neither footprint gone until the result is deleted", () => {
    const { doc } = workspace({
      labels: [label(1, box(20, 0))],
      footprints: [footprint(7, box(0, 0)), footprint(8, box(10, 0))],
    });
    const merged = merge(idsOf(doc))(doc);
    expect(answerOf(merged, RECIPE)).toMatchObject({ labels: [{ footprint: 7 }], gone: [] });
    expect(answerOf(discard(["footprint-7"])(merged), RECIPE).gone).toEqual([7, 8]);
  });
});

describe("origins", () => {
  it("pass to each piece of a split, which is gone only when all pieces are", () => {
    const pieces = splitAlong(
      "footprint-7",
      path(5, -1, 5, 11),
    )(workspace({ footprints: [footprint(7, box(0, 0))] }).doc);
    const half = discard(["footprint-7"])(pieces);
    expect(answerOf(pieces, RECIPE).labels.map((one) => one.footprint)).toEqual([7, 7]);
    expect(answerOf(half, RECIPE)).toMatchObject({ labels: [{ footprint: 7 }], gone: [] });
    expect(answerOf(discard(idsOf(pieces))(pieces), RECIPE).gone).toEqual([7]);
  });

  it("do not pass to a copy", () => {
    const { doc } = workspace({ labels: [label(1, box(0, 0), 7)], suggestions: [suggestion(1, box(20, 0))] });
    expect(
      duplicate(
        doc,
        [0, 20],
      )(doc)
        .slice(2)
        .map(({ from }) => from),
    ).toEqual([{}, {}]);
  });
});

describe("late work", () => {
  const { doc } = workspace({
    labels: [label(1, box(0, 0)), label(2, box(20, 0), 7)],
    gone: [footprint(8, box(40, 0))],
  });
  const labels = [label(11, box(1, 0)), label(12, box(40, 0), 8)];
  const late = { kind: "late", author: "a", comment: "", labels, gone: [7], unsure: [] };

  it("fills the gaps", () => {
    expect(answerOf(addMissing(late)(doc), RECIPE)).toMatchObject({
      labels: [1, 2, 12].map((id) => ({ label: id })),
      gone: [],
    });
  });

  it("takes the place of everything", () => {
    expect(answerOf(useInstead(late)(doc), RECIPE)).toMatchObject({
      labels: [11, 12].map((id) => ({ label: id })),
      gone: [7],
    });
  });
});
