/** The places where a selection can be taken hold of. */
import { boundsOfAll } from "../actions/transform";
import { figureIn, type Shape } from "../document/document";
import { cornersOf, type Corner } from "../geometry/corners";
import { areaOf, lengthOf } from "../geometry/figure";
import { closestOnWall, distance, midpoint, nearest, type Point } from "../geometry/plane";

/** A corner to move, or the middle of the wall after it, to pull a new corner from. */
export interface Handle {
  readonly kind: "corner" | "midpoint";
  readonly corner: Corner;
  readonly at: Point;
}

export function handlesOf(shape: Shape, reach: number): Handle[] {
  return cornersOf(figureIn(shape)).flatMap((corner): Handle[] => {
    const { at, next } = corner;
    const own: Handle = { kind: "corner", corner, at };
    return next && distance(at, next) > 3.5 * reach
      ? [own, { kind: "midpoint", corner, at: midpoint(at, next) }]
      : [own];
  });
}

/** The corner whose wall is under the pointer. On a small shape the walls give way to its inside. */
export function wallAt(shape: Shape, point: Point, reach: number): Corner | null {
  const figure = figureIn(shape);
  const within = Math.min(reach / 2, areaOf(figure) / lengthOf(figure));
  const onWall = ({ at, next = at }: Corner) => closestOnWall([at, next], point);
  return nearest(cornersOf(figure), onWall, point, within);
}

/** Above the shapes, and clear of their corners. */
export function turnerOf(shapes: readonly Shape[], reach: number): Point {
  const [west, , east, north] = boundsOfAll(shapes);
  return [(west + east) / 2, north + 2.4 * reach];
}
