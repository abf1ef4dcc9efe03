import { midpoint, minus, plus, rotate, type Point, type Ring } from "./plane";

const CORNERS = 24;

/** The circle with these two points opposite each other. */
export function circleAcross(start: Point, end: Point): Ring {
  const centre = midpoint(start, end);
  const spoke = minus(start, centre);
  return Array.from({ length: CORNERS }, (_, step) =>
    plus(centre, rotate(spoke, (2 * Math.PI * step) / CORNERS)),
  );
}
