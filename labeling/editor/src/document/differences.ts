import { likeness } from "../geometry/likeness";
import { memoise } from "../memoise";
import { figureIn, withStatus, type Doc, type Shape } from "./document";

export interface Differences {
  readonly added: readonly Shape[];
  readonly changed: readonly { readonly before: Shape; readonly after: Shape }[];
  readonly removed: readonly Shape[];
}

const SAME_OBJECT = 0.3;

const fingerprint = memoise(({ status, className, attributes, geometry }: Shape) =>
  JSON.stringify([status, className, Object.entries(attributes).sort(), geometry.coordinates]),
);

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
    const before = [...removed].find(
      (old) => old.id === after.id || likeness(figureIn(old), figureIn(after)) > SAME_OBJECT,
    );
    if (before) {
      removed.delete(before);
      changed.push({ before, after });
    } else {
      added.push(after);
    }
  }
  return { added, changed, removed: [...removed] };
}
