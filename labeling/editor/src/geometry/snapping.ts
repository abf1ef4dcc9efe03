import { boundsOf, isNear, pointsIn, wallsIn, type Figure } from "./figure";
import { closestOnWall, nearest, type Point } from "./plane";

/** The nearest corner within reach, or failing that the nearest point on a wall. */
export function snap(point: Point, targets: readonly Figure[], reach: number): Point | null {
  const near = targets.filter((figure) => isNear(boundsOf(figure), point, reach));
  const closest = (points: readonly Point[]) => nearest(points, (candidate) => candidate, point, reach);
  return (
    closest(near.flatMap(pointsIn)) ??
    closest(near.flatMap(wallsIn).map((wall) => closestOnWall(wall, point)))
  );
}
