import { outlineOf, type Geometry, type Outline } from "../geometry/outline";
import type { Assignment, Footprint, Label, Provenance, Suggestion } from "../hub/protocol";

/**
 * A pending `footprint` becomes a `label` or `gone`; a `suggestion` becomes a `label` or `rejected`.
 * Only labels are ground truth.
 */
export type Status = "label" | "footprint" | "gone" | "suggestion" | "rejected";

export interface Shape {
  readonly id: string;
  readonly status: Status;
  /** Kept as the hub sent it until it is edited, because the hub tells edits by comparing. */
  readonly geometry: Geometry;
  readonly className: string;
  readonly from: Readonly<Provenance>;
  readonly confidence?: number;
  /** Its suggestion was the answer to a click. */
  readonly traced?: boolean;
}

/** Everything on a task that can be edited. */
export type Doc = readonly Shape[];

/** An edit. One that changes nothing returns the document it was given. */
export type Action = (doc: Doc) => Doc;

export const shapeOutline = (shape: Shape): Outline => outlineOf(shape.geometry);

export const isPending = (shape: Shape): boolean =>
  shape.status === "footprint" || shape.status === "suggestion";

export function withStatus(doc: Doc, status: Status): Shape[] {
  return doc.filter((shape) => shape.status === status);
}

export function changeShapes(doc: Doc, change: (shape: Shape) => Shape | null): Doc {
  const changed = doc.map(change);
  return changed.every((shape, index) => shape === doc[index])
    ? doc
    : changed.filter((shape) => shape !== null);
}

export function changeShape(doc: Doc, id: string, change: (shape: Shape) => Shape | null): Doc {
  return changeShapes(doc, (shape) => (shape.id === id ? change(shape) : shape));
}

export function labelShape({ id, geometry, class_name, footprint }: Label): Shape {
  const from = { label: id, footprint: footprint ?? undefined };
  return { id: `label-${id}`, status: "label", geometry, className: class_name, from };
}

export function suggestionShape({ id, geometry, class_name, confidence }: Suggestion): Shape {
  const from = { suggestion: id };
  return { id: `suggestion-${id}`, status: "suggestion", geometry, className: class_name, from, confidence };
}

export function startingDoc(assignment: Assignment, defaultClass: string): Doc {
  const footprintShape = ({ id, geometry }: Footprint, status: Status): Shape => {
    return { id: `footprint-${id}`, status, geometry, className: defaultClass, from: { footprint: id } };
  };
  return [
    ...assignment.labels.map(labelShape),
    ...assignment.footprints.map((footprint) => footprintShape(footprint, "footprint")),
    ...assignment.gone.map((footprint) => footprintShape(footprint, "gone")),
    ...assignment.suggestions.map(suggestionShape),
  ];
}
