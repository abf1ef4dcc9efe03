import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { cornersOf, withCornerAfter, withoutCorner } from "../src/geometry/corners";
import { selfCrossing } from "../src/geometry/crossing";
import { areaOf, contains, geometryOf, middleOf, figureOf } from "../src/geometry/figure";
import {
  closestOnWall,
  distance,
  dot,
  minus,
  plus,
  rotate,
  wallsOf,
  type Point,
  type Ring,
} from "../src/geometry/plane";
import { rectangleOn } from "../src/geometry/rectangle";
import { snap } from "../src/geometry/snapping";
import { squared } from "../src/geometry/squaring";
import { anyPoint, area, at, between, boxRing, ring, simpleRing } from "./scene";

function cosines(corners: Ring): number[] {
  return wallsOf(corners).map(([a, b], index) => {
    const c = corners[(index + 2) % corners.length];
    return Math.abs(dot(minus(a, b), minus(c, b))) / (distance(a, b) * distance(c, b));
  });
}

const furthestMove = (a: Ring, b: Ring) => Math.max(...a.map((corner, index) => distance(corner, b[index])));

describe("outlines", () => {
  it("keep their very numbers on a trip through the plane", () => {
    fc.assert(
      fc.property(simpleRing, (corners) => {
        const geometry = geometryOf(area(corners));
        expect(geometryOf(figureOf(geometry))).toEqual(geometry);
        expect(furthestMove(corners, figureOf(geometry).parts[0][0])).toBeLessThan(0.001);
      }),
    );
  });

  it("hold their middle", () => {
    fc.assert(fc.property(simpleRing, (corners) => contains(area(corners), middleOf(area(corners)))));
  });

  it("leave out a courtyard", () => {
    const outline = area(boxRing(0, 0, 30), boxRing(10, 10));
    expect(contains(outline, at(15, 15))).toBe(false);
    expect(contains(outline, middleOf(outline))).toBe(true);
    expect(areaOf(outline)).toBeCloseTo(800);
  });

  it("are as before when an added corner is removed", () => {
    fc.assert(
      fc.property(simpleRing, fc.nat(), anyPoint, (corners, pick, point) => {
        const index = pick % corners.length;
        const grown = withCornerAfter(area(corners), cornersOf(area(corners))[index], point);
        expect(withoutCorner(grown, cornersOf(grown)[index + 1])).toEqual(area(corners));
      }),
    );
  });

  it("lose a hole with its third-last corner", () => {
    const outline = area(boxRing(0, 0, 30), ring(10, 10, 20, 10, 20, 20));
    expect(withoutCorner(outline, cornersOf(outline)[4])).toEqual(area(boxRing(0, 0, 30)));
  });
});

describe("a three-click rectangle", () => {
  it("has right angles, and its far wall in line with the third click", () => {
    fc.assert(
      fc.property(anyPoint, anyPoint, anyPoint, (start, end, across) => {
        const corners = rectangleOn(start, end, across);
        fc.pre(distance(start, end) > 1 && distance(corners[1], corners[2]) > 1);
        expect(Math.max(...cosines(corners))).toBeLessThan(1e-6);
        expect(dot(minus(across, corners[2]), minus(corners[2], corners[1]))).toBeCloseTo(0, 4);
      }),
    );
  });
});

describe("squaring", () => {
  const plans = fc.constantFrom(boxRing(0, 0), ring(0, 0, 20, 0, 20, 8, 9, 8, 9, 18, 0, 18));
  const wobbles = fc.array(fc.tuple(between(-0.6, 0.6), between(-0.6, 0.6)), { minLength: 6, maxLength: 6 });
  const traced = fc.tuple(plans, wobbles, between(0, 2 * Math.PI)).map(([plan, wobble, angle]) => {
    return plan.map((corner, index) =>
      plus(at(0, 0), rotate(plus(minus(corner, at(0, 0)), wobble[index]), angle)),
    );
  });

  it("gives a shaky tracing right angles, close to where it was, once and for all", () => {
    fc.assert(
      fc.property(traced, (corners) => {
        const [[result]] = squared(area(corners)).parts;
        expect(Math.max(...cosines(result))).toBeLessThan(1e-6);
        expect(furthestMove(corners, result)).toBeLessThan(1.5);
        expect(furthestMove(result, squared(area(result)).parts[0][0])).toBeLessThan(1e-6);
      }),
    );
  });

  it("leaves a cut corner cut", () => {
    const corners = ring(0, 0, 20, 0, 20, 10, 15, 15, 0, 15);
    expect(furthestMove(corners, squared(area(corners)).parts[0][0])).toBeLessThan(1e-6);
  });

  it("gives real numbers for any shape", () => {
    fc.assert(
      fc.property(simpleRing, (corners) => squared(area(corners)).parts.flat(3).every(Number.isFinite)),
    );
  });
});

describe("the self-crossing test", () => {
  it("passes simple rings", () => {
    fc.assert(fc.property(simpleRing, (corners) => selfCrossing(area(corners)) === null));
  });

  it("finds the knot of a bow tie", () => {
    expect(selfCrossing(area(ring(0, 0, 10, 10, 10, 0, 0, 10)))).toEqual(at(5, 5));
  });

  it.each([
    ["a corner on another wall", [ring(0, 0, 10, 0, 10, 10, 5, 0, 0, 10)]],
    ["a flat triangle", [ring(0, 0, 5, 0, 10, 0)]],
    ["a hole through a wall", [boxRing(0, 0), boxRing(5, 5)]],
  ])("finds %s", (_, rings) => {
    expect(selfCrossing(area(...rings))).not.toBeNull();
  });
});

describe("snapping", () => {
  it("prefers a corner to a nearer wall", () => {
    expect(snap(at(0.7, 0.1), [area(boxRing(0, 0))], 1)).toEqual(at(0, 0));
  });

  it("lands on a wall exactly when one is within reach", () => {
    fc.assert(
      fc.property(simpleRing, anyPoint, between(1, 30), (corners, point, reach) => {
        const gap = (from: Point) =>
          Math.min(...wallsOf(corners).map((wall) => distance(closestOnWall(wall, from), from)));
        const snapped = snap(point, [area(corners)], reach);
        expect(snapped !== null).toBe(gap(point) < reach);
        if (snapped) expect(gap(snapped)).toBeLessThan(1e-6);
      }),
    );
  });
});
