import { changeShape, changeShapes, type Action } from "../document/document";

/** Accepts a suggestion, keeps a footprint, or restores one that was marked gone. */
export function accept(id: string): Action {
  return (doc) =>
    changeShape(doc, id, (shape) => (shape.status === "label" ? shape : { ...shape, status: "label" }));
}

export function acceptAll(status: "footprint" | "suggestion"): Action {
  return (doc) =>
    changeShapes(doc, (shape) => (shape.status === status ? { ...shape, status: "label" } : shape));
}
