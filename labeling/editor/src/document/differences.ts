import { likeness } from "../geometry/likeness";
import { memoise } from "../memoise";
import { figureIn, hasPlace, withStatus, type Doc, type Shape } from "./document";

export interface Differences {
  readonly added: readonly Shape[];
  readonly changed: readonly { readonly before: Shape; readonly after: Shape }[];
  readonly removed: readonly Shape[];
}

const SAME_OBJECT = 0.3;

const fingerprint = memoise((shape: Shape) => {
  const { status, className, value, attributes, geometry, from } = shape;
  const which = hasPlace(shape) ? geometry.coordinates : from.footprint;
  return JSON.stringify([status, className, value, Object.entries(attributes).sort(), which]);
});

const isSameObject = (a: Shape, b: Shape) =>
  hasPlace(a) ? likeness(figureIn(a), figureIn(b)) > SAME_OBJECT : a.from.footprint === b.from.footprint;

function missingFrom(others: Doc, shapes: Doc): Shape[] {
  const known = new Set(others.map(fingerprint));
  return shapes.filter((shape) => !known.has(fingerprint(shape)));
}

/** Whether two documents would be handed in as the same answer. */
export function sameWork(a: Doc, b: Doc): boolean {
  const [left, right] = [a, b].map((doc) =>
    doc.filter(({ status }) => ["label", "gone", "unsure"].includes(status)),
  );
  return left.length === right.length && !missingFrom(left, right).length && !missingFrom(right, left).length;
}

/** Labels are paired by place as well as id, because a saved fix gives every label a new id. */
export function differences(original: Doc, current: Doc): Differences {
  const [was, now] = [withStatus(original, "label"), withStatus(current, "label")];
  const removed = new Set(missingFrom(now, was));
  const added: Shape[] = [];
  const changed: { before: Shape; after: Shape }[] = [];
  for (const after of missingFrom(was, now)) {
    const before = [...removed].find((old) => old.id === after.id || isSameObject(old, after));
    if (before) {
      removed.delete(before);
      changed.push({ before, after });
    } else {
      added.push(after);
    }
  }
  return { added, changed, removed: [...removed] };
}
