import { changing, isEditable, type Action, type Doc, type Shape } from "../document/document";

/** Footprints and suggestions stay in the document, because the hub is told what became of each. */
export function discard(ids: readonly string[]): Action {
  const going = new Set(ids);
  const hasOtherPiece = ({ from }: Shape, doc: Doc) =>
    doc.some(
      (other) =>
        other.from.footprint === from.footprint &&
        other.from.suggestion === from.suggestion &&
        other.status === "label" &&
        !going.has(other.id),
    );
  return changing(ids, (shape, doc) => {
    if (!isEditable(shape)) return shape;
    const { footprint, suggestion } = shape.from;
    if ((footprint ?? suggestion) === undefined || (shape.status === "label" && hasOtherPiece(shape, doc)))
      return null;
    return { ...shape, status: footprint === undefined ? "rejected" : "gone" };
  });
}
