import { boundsOf, middleOf, type Figure } from "../geometry/figure";
import { isPending, figureIn, type Doc, type Shape } from "./document";

const BANDS = 5;

/** Back and forth across the task from the top, so that each step is a short one for the eye. */
export function sweep(doc: Doc, task: Figure, bands = BANDS): Shape[] {
  const [, south, , north] = boundsOf(task);
  return doc
    .map((shape) => {
      const [x, y] = middleOf(figureIn(shape));
      const band = Math.floor(((north - y) / (north - south)) * bands);
      return { shape, band, along: band % 2 ? -x : x };
    })
    .sort((a, b) => a.band - b.band || a.along - b.along)
    .map(({ shape }) => shape);
}

/** The next shape that awaits an answer or, when none does, the next label. */
export function stepFrom(
  doc: Doc,
  visible: Doc,
  task: Figure,
  id: string | null,
  direction: 1 | -1,
): Shape | null {
  // The order is that of all shapes, since the one to step from may just have been answered out of sight.
  const shown = new Set(visible);
  const order = direction === 1 ? sweep(doc, task) : sweep(doc, task).reverse();
  const start = order.findIndex((shape) => shape.id === id) + 1;
  const ahead = [...order.slice(start), ...order.slice(0, start)].filter((shape) => shown.has(shape));
  return ahead.find(isPending) ?? ahead.find((shape) => shape.status === "label") ?? null;
}
