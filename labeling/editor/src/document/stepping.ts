import { boundsOf, middleOf, type Outline } from "../geometry/outline";
import { isPending, shapeOutline, type Doc, type Shape } from "./document";

const BANDS = 5;

/** Back and forth across the task from the top, so that each step is a short one for the eye. */
function sweep(doc: Doc, task: Outline): Shape[] {
  const [, south, , north] = boundsOf(task);
  return doc
    .map((shape) => {
      const [x, y] = middleOf(shapeOutline(shape));
      const band = Math.floor(((north - y) / (north - south)) * BANDS);
      return { shape, band, along: band % 2 ? -x : x };
    })
    .sort((a, b) => a.band - b.band || a.along - b.along)
    .map(({ shape }) => shape);
}

/** The next shape that awaits an answer or, when none does, the next label. */
export function stepFrom(doc: Doc, task: Outline, id: string | null, direction: 1 | -1): Shape | null {
  const order = direction === 1 ? sweep(doc, task) : sweep(doc, task).reverse();
  const start = order.findIndex((shape) => shape.id === id) + 1;
  const ahead = [...order.slice(start), ...order.slice(0, start)];
  return ahead.find(isPending) ?? ahead.find((shape) => shape.status === "label") ?? null;
}
