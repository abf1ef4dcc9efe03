import { shapeOutline, type Action, type Doc, type Shape } from "../document/document";
import { contains, middleOf } from "../geometry/outline";

function overlaps(a: Shape, b: Shape): boolean {
  const [first, second] = [shapeOutline(a), shapeOutline(b)];
  return contains(first, middleOf(second)) || contains(second, middleOf(first));
}

/** Adds suggestions that arrived late, but for those on top of what is `mapped` by now. */
export function offer(suggestions: readonly Shape[], mapped: Doc): Action {
  const fresh = suggestions.filter((suggestion) => !mapped.some((shape) => overlaps(shape, suggestion)));
  return (doc) => (fresh.length ? [...doc, ...fresh] : doc);
}
