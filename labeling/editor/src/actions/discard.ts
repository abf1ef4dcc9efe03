import { changeShape, changeShapes, type Action, type Shape } from "../document/document";

/** Footprints and suggestions stay in the document, because the hub is told what became of each. */
function discarded(shape: Shape): Shape | null {
  if (shape.status === "gone" || shape.status === "rejected") return shape;
  if (shape.from.footprint !== undefined) return { ...shape, status: "gone" };
  if (shape.from.suggestion !== undefined) return { ...shape, status: "rejected" };
  return null;
}

export function discard(id: string): Action {
  return (doc) => changeShape(doc, id, discarded);
}

export const rejectSuggestions: Action = (doc) =>
  changeShapes(doc, (shape) => (shape.status === "suggestion" ? discarded(shape) : shape));
