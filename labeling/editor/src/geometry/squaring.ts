import { areaOf, lengthOf, mapRings, pointsIn, wallsIn, type Figure } from "./figure";
import { bearing, distance, minus, plus, rotate, wallsOf, type Point, type Ring, type Wall } from "./plane";

/** A wall further than this from the building's axes is a real diagonal, and is left alone. */
const TOLERANCE = (25 * Math.PI) / 180;

/** The bearing that most of the walls run along or across. */
export function axisOf(figure: Figure): number {
  const rough = mainAxis(wallsIn(figure));
  return mainAxis(wallsIn(figure).filter((wall) => offAxis(wall, rough) < TOLERANCE));
}

/** The furthest that any corner is from a right angle or a straight one, in radians. */
export function slantOf({ parts }: Figure): number {
  const slants = (walls: Wall[]) =>
    walls.map((wall, index) => offAxis(wall, bearing(walls[(index + 1) % walls.length])));
  return Math.max(...parts.flat().map(wallsOf).flatMap(slants));
}

/** A square fills 79% of the circle with its perimeter, and an octagon 95%. */
export const isRound = (figure: Figure): boolean =>
  (4 * Math.PI * areaOf(figure)) / lengthOf(figure) ** 2 > 0.94;

/** Turns each wall onto the nearer of the figure's two axes, about the wall's middle. */
export function squared(figure: Figure): Figure {
  const [axis, origin] = [axisOf(figure), pointsIn(figure)[0]];
  return mapRings(figure, (ring) => {
    const upright = ring.map((corner) => rotate(minus(corner, origin), -axis));
    const [xs, ys] = [levelled(upright, 0), levelled(upright, 1)];
    return xs.map((x, index) => plus(rotate([x, ys[index]], axis), origin));
  });
}

const offAxis = (wall: Wall, axis: number) => Math.acos(Math.cos(4 * (bearing(wall) - axis))) / 4;

/** Four times the bearing makes walls at right angles agree, so that they can be averaged. */
function mainAxis(walls: readonly Wall[]): number {
  const votes = walls.map((wall) => rotate([distance(...wall), 0], 4 * bearing(wall)));
  const [x, y] = votes.reduce<Point>(plus, [0, 0]);
  return Math.atan2(y, x) / 4;
}

/** One coordinate of every corner, made equal along each run of walls on which it hardly changes. */
function levelled(ring: Ring, coordinate: 0 | 1): number[] {
  const walls = wallsOf(ring);
  const isLevel = ([a, b]: Wall) =>
    Math.abs(a[coordinate] - b[coordinate]) < distance(a, b) * Math.sin(TOLERANCE);
  const values = ring.map((corner) => corner[coordinate]);
  const firstBreak = walls.findIndex((wall) => !isLevel(wall));
  let run: number[] = [];
  for (let step = 1; step <= walls.length; step++) {
    const index = (firstBreak + step) % walls.length;
    if (isLevel(walls[index])) {
      run.push(index);
      continue;
    }
    const level = meanLevel(
      run.map((member) => walls[member]),
      coordinate,
    );
    for (const member of run) values[member] = values[(member + 1) % ring.length] = level;
    run = [];
  }
  return values;
}

function meanLevel(walls: readonly Wall[], coordinate: 0 | 1): number {
  let [sum, length] = [0, 0];
  for (const [a, b] of walls) {
    sum += (distance(a, b) * (a[coordinate] + b[coordinate])) / 2;
    length += distance(a, b);
  }
  return sum / length;
}
