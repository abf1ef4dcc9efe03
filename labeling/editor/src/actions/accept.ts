import { changing, type Action } from "../document/document";

/** Accepts suggestions, keeps footprints, or restores those that were marked gone. */
export function accept(ids: readonly string[]): Action {
  return changing(ids, (shape) => (shape.status === "label" ? shape : { ...shape, status: "label" }));
}
