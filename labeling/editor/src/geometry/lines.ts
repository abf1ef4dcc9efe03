import { lineAlong, type Figure } from "./figure";
import { closestOnWall, distance, stretchesOf, type Point } from "./plane";

/** Nearer than this to an end, a cut would leave nothing on one side. */
const STUB = 0.1;

/** The line's parts, with the one nearest the point cut in two there. */
export function splitAt(line: Figure, point: Point): Figure[] {
  const paths = line.parts.map(([path]) => path);
  const [{ path, index, at }] = paths
    .flatMap((path) =>
      stretchesOf(path).map((wall, index) => ({ path, index, at: closestOnWall(wall, point) })),
    )
    .sort((a, b) => distance(a.at, point) - distance(b.at, point));
  const isApart = (corner: Point) => distance(corner, at) > STUB;
  const before = [...path.slice(0, index), ...[path[index]].filter(isApart), at];
  const after = [at, ...[path[index + 1]].filter(isApart), ...path.slice(index + 2)];
  const pieces = before.length > 1 && after.length > 1 ? [before, after] : [path];
  return paths.flatMap((one) => (one === path ? pieces : [one])).map(lineAlong);
}

/** The lines end to end as one, or null if some end is further than `gap` from any other. */
export function chained(lines: readonly Figure[], gap: number): Figure | null {
  const [first, ...rest] = lines.flatMap(({ parts }) => parts.map(([path]) => path));
  const bothWays = (path: readonly Point[]) => [path, [...path].reverse()];
  let chain = first;
  while (rest.length) {
    const [link] = bothWays(chain)
      .flatMap((head) =>
        rest.flatMap((path, index) =>
          bothWays(path).map((tail) => ({
            head,
            tail,
            index,
            apart: distance(head[head.length - 1], tail[0]),
          })),
        ),
      )
      .sort((a, b) => a.apart - b.apart);
    if (link.apart > gap) return null;
    chain = [...link.head, ...link.tail.slice(link.apart < STUB ? 1 : 0)];
    rest.splice(link.index, 1);
  }
  return lineAlong(chain);
}
