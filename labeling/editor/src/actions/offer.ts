import { figureIn, hasPlace, type Action, type Doc, type Shape } from "../document/document";
import { sharedArea, sizeOf } from "../geometry/likeness";

function isOn(a: Shape, b: Shape): boolean {
  if (!hasPlace(a)) return a.from.footprint === b.from.footprint;
  const [first, second] = [figureIn(a), figureIn(b)];
  return sharedArea(first, second) > Math.min(sizeOf(first), sizeOf(second)) / 2;
}

/** The shapes that are on top of none that is `mapped`. */
export const clearOf = (shapes: readonly Shape[], mapped: Doc): Shape[] =>
  shapes.filter((shape) => !mapped.some((other) => isOn(other, shape)));

/** Adds shapes from elsewhere, each once. */
export function offer(shapes: readonly Shape[]): Action {
  return (doc) => {
    const known = new Set(doc.map(({ id }) => id));
    const fresh = shapes.filter(({ id }) => !known.has(id));
    return fresh.length ? [...doc, ...fresh] : doc;
  };
}
