import { boundsOf, isNear, type Outline } from "./outline";
import { closestOnWall, nearest, wallsOf, type Point } from "./plane";

/** The nearest corner within reach, or failing that the nearest point on a wall. */
export function snap(point: Point, targets: readonly Outline[], reach: number): Point | null {
  const rings = targets.filter((outline) => isNear(boundsOf(outline), point, reach)).flat(2);
  const onWalls = rings.flatMap(wallsOf).map((wall) => closestOnWall(wall, point));
  const closest = (points: readonly Point[]) => nearest(points, (candidate) => candidate, point, reach);
  return closest(rings.flat()) ?? closest(onWalls);
}
