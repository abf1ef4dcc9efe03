/** Adding and subtracting areas. Clipper works on integers, so it cannot be upset by rounding. */
import {
  areaPaths,
  booleanOpWithPolyTree,
  ClipType,
  difference,
  EndType,
  FillRule,
  inflatePaths,
  intersect,
  JoinType,
  PolyTree64,
  simplifyPaths,
  union,
  type Paths64,
  type PolyPath64,
} from "clipper2-ts";

import { areaOf, pointsIn, type Figure } from "./figure";
import { minus, nearest, plus, signedArea, times, type Point, type Ring } from "./plane";

const STEPS_PER_UNIT = 10_000;
/** Gaps and spikes thinner than this are left by rounding, where two shapes share a wall. */
const HAIR = 0.01;
/** Keeps corners as sharp as six degrees. */
const MITRE_LIMIT = 20;
const { NonZero } = FillRule;

/** Clipper's coordinates for some figures that lie near each other. */
class Frame {
  private readonly origin: Point;

  constructor(private readonly figures: readonly Figure[]) {
    this.origin = figures[0].parts[0][0][0];
  }

  /** Holes wind against their outer rings. */
  paths(...figures: Figure[]): Paths64 {
    return figures.flatMap(({ parts, isLine }) =>
      parts.flatMap((rings) =>
        rings.map((ring, index) => {
          const wound = isLine || signedArea(ring) > 0 === !index ? ring : [...ring].reverse();
          return wound.map((corner) => {
            const [x, y] = times(minus(corner, this.origin), STEPS_PER_UNIT);
            return { x: Math.round(x), y: Math.round(y) };
          });
        }),
      ),
    );
  }

  /** One figure for each separate area. Corners that were there before get their exact places back. */
  figuresFrom(paths: Paths64): Figure[] {
    const tree = new PolyTree64();
    const straight = simplifyPaths(paths, (HAIR / 2) * STEPS_PER_UNIT, true);
    booleanOpWithPolyTree(ClipType.Union, straight, null, tree, NonZero);
    const known = this.figures.flatMap(pointsIn);
    const ringOf = (node: PolyPath64): Ring =>
      (node.polygon ?? []).map(({ x, y }) => {
        const at = plus(this.origin, times([x, y], 1 / STEPS_PER_UNIT));
        return nearest(known, (corner) => corner, at, HAIR / 2) ?? at;
      });
    const children = (node: PolyPath64) =>
      Array.from({ length: node.count }, (_, index) => node.child(index));
    const within = (node: PolyPath64): Figure[] =>
      children(node).flatMap((outer) => [
        { parts: [[outer, ...children(outer)].map(ringOf)], isLine: false },
        ...children(outer).flatMap(within),
      ]);
    return within(tree);
  }
}

const grown = (paths: Paths64, by: number, ends = EndType.Polygon) =>
  inflatePaths(paths, by * STEPS_PER_UNIT, JoinType.Miter, ends, MITRE_LIMIT);

const withoutHairs = (paths: Paths64) => grown(grown(paths, -HAIR), HAIR);

export function commonArea(a: Figure, b: Figure): number {
  const frame = new Frame([a, b]);
  return areaPaths(intersect(frame.paths(a), frame.paths(b), NonZero)) / STEPS_PER_UNIT ** 2;
}

/** What is left of an area outside the others. */
export function without(area: Figure, ...others: Figure[]): Figure[] {
  const frame = new Frame([area, ...others]);
  return frame.figuresFrom(withoutHairs(difference(frame.paths(area), frame.paths(...others), NonZero)));
}

/** The areas as one where they overlap, or come within `gap` of each other. */
export function united(areas: readonly Figure[], gap = 2 * HAIR): Figure[] {
  const frame = new Frame(areas);
  return frame.figuresFrom(grown(grown(union(frame.paths(...areas), NonZero), gap / 2), -gap / 2));
}

/** Valid areas from an outline that may cross or touch itself. */
export function tidied(area: Figure): Figure[] {
  const frame = new Frame([area]);
  // Not grown back, or a place where it touches itself would touch again.
  return frame.figuresFrom(grown(union(frame.paths(area), NonZero), -HAIR));
}

/** The pieces that an area falls into along a line. */
export function sliced(area: Figure, line: Figure): Figure[] {
  const frame = new Frame([area, line]);
  const blade = grown(frame.paths(line), HAIR / 20, EndType.Butt);
  const pieces = grown(difference(frame.paths(area), blade, NonZero), -HAIR);
  // Each piece grows back alone, or it might close the cut again.
  return frame.figuresFrom(pieces).flatMap((piece) => frame.figuresFrom(grown(frame.paths(piece), HAIR)));
}

/** The ground within some distance of a line. */
export function strip(line: Figure, halfWidth: number): Figure {
  const frame = new Frame([line]);
  const paths = inflatePaths(frame.paths(line), halfWidth * STEPS_PER_UNIT, JoinType.Square, EndType.Butt);
  return { parts: frame.figuresFrom(paths).flatMap(({ parts }) => parts), isLine: false };
}

export function largest(areas: readonly Figure[]): Figure | null {
  return areas.reduce<Figure | null>(
    (best, area) => (best && areaOf(best) > areaOf(area) ? best : area),
    null,
  );
}
