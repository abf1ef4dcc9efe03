import { figureOf, NOWHERE, type Figure, type Geometry } from "../geometry/figure";
import type {
  Assignment,
  Attributes,
  Footprint,
  Label,
  Origin,
  Provenance,
  Suggestion,
} from "../hub/protocol";
import { memoise } from "../memoise";

/**
 * A pending `footprint` becomes a `label`, `gone`, `unsure` if it cannot be graded, or `merged` into another
 * shape. A `suggestion` becomes a `label` or `rejected`. Only labels are ground truth.
 */
export type Status = "label" | "footprint" | "gone" | "unsure" | "merged" | "suggestion" | "rejected";

export interface Grade {
  readonly className: string;
  /** If the recipe asks for a number. */
  readonly value?: number;
}

export interface Shape extends Grade {
  readonly id: string;
  readonly status: Status;
  /** Kept as the hub sent it until it is edited, because the hub tells edits by comparing. */
  readonly geometry: Geometry;
  readonly attributes: Attributes;
  readonly from: Readonly<Provenance>;
  /** Who first made it. */
  readonly origin: Origin;
  readonly reshaped?: boolean;
  readonly confidence?: number;
  /** The model's grade for a footprint. It is no answer until a person gives the same. */
  readonly suggested?: Grade & { readonly confidence: number };
  /** Its suggestion was the answer to a click. */
  readonly traced?: boolean;
  /** The checks whose warnings about it were dismissed. */
  readonly excused?: readonly string[];
}

/** Everything on a task that can be edited. */
export type Doc = readonly Shape[];

/** An edit. One that changes nothing returns the document it was given. */
export type Action = (doc: Doc) => Doc;

export const figureIn = (shape: Shape): Figure => figureOf(shape.geometry);

export const hasPlace = ({ geometry }: Shape): boolean => geometry.coordinates.length > 0;

export const idsOf = (shapes: readonly Shape[]): string[] => shapes.map(({ id }) => id);

export const isPending = ({ status }: Shape): boolean => status === "footprint" || status === "suggestion";

export const isEditable = (shape: Shape): boolean => shape.status === "label" || isPending(shape);

export const isHandmade = ({ origin, reshaped }: Shape): boolean =>
  reshaped === true || origin === "drawn" || origin === "edited";

export function withStatus(doc: Doc, status: Status): Shape[] {
  return doc.filter((shape) => shape.status === status);
}

export function changeAll(doc: Doc, change: (shape: Shape) => Shape | null): Doc {
  const changed = doc.map(change);
  return changed.every((shape, index) => shape === doc[index])
    ? doc
    : changed.filter((shape) => shape !== null);
}

/** An action on the shapes with these ids. */
export function changing(ids: readonly string[], change: (shape: Shape, doc: Doc) => Shape | null): Action {
  const wanted = new Set(ids);
  return (doc) => changeAll(doc, (shape) => (wanted.has(shape.id) ? change(shape, doc) : shape));
}

/** An action that gives each of these an id of its own. */
export function adding(shapes: readonly Omit<Shape, "id">[]): Action {
  return (doc) => {
    const last = doc.reduce((most, { id }) => Math.max(most, Number(/^new-(\d+)$/.exec(id)?.[1] ?? 0)), 0);
    const added = shapes.map((shape, index) => ({ ...shape, id: `new-${last + index + 1}` }));
    return added.length ? [...doc, ...added] : doc;
  };
}

export const inTurn =
  (...actions: Action[]): Action =>
  (doc) =>
    actions.reduce((current, action) => action(current), doc);

export function labelShape({ id, geometry, class_name, value, attributes, origin, footprint }: Label): Shape {
  const said = { geometry: geometry ?? NOWHERE, className: class_name, value: value ?? undefined };
  const from = { label: id, footprint: footprint ?? undefined };
  return { id: `label-${id}`, status: "label", ...said, attributes, origin, from };
}

export function suggestionShape({ id, geometry, class_name, confidence }: Suggestion): Shape {
  const shape = { geometry, className: class_name, attributes: {}, from: { suggestion: id }, confidence };
  return { id: `suggestion-${id}`, status: "suggestion", origin: "suggested", ...shape };
}

export function footprintShape(
  { id, geometry, attributes }: Footprint,
  status: Status,
  className: string,
): Shape {
  const shape = { status, geometry: geometry ?? NOWHERE, className, attributes, from: { footprint: id } };
  return { id: `footprint-${id}`, origin: "imported", ...shape };
}

/** An action that notes the model's grade on each pending footprint. One that was shown is never swapped. */
export function suggestingGrades(suggestions: readonly Suggestion[]): Action {
  const byFootprint = new Map(suggestions.map((one) => [one.footprint ?? 0, one]));
  // Every step of a history must share the same new shape, or undo could not tell what it has changed.
  const noted = memoise((shape: Shape): Shape => {
    const found = byFootprint.get(shape.from.footprint ?? -1);
    if (!found || shape.status !== "footprint" || shape.suggested) return shape;
    const { id, class_name: className, value, confidence } = found;
    const suggested = { className, value: value ?? undefined, confidence };
    return { ...shape, suggested, from: { ...shape.from, suggestion: id } };
  });
  return (doc) => changeAll(doc, noted);
}

export function startingDoc(assignment: Assignment, defaultClass: string): Doc {
  return suggestingGrades(assignment.suggestions)([
    ...assignment.labels.map(labelShape),
    ...assignment.footprints.map((footprint) => footprintShape(footprint, "footprint", defaultClass)),
    ...assignment.gone.map((footprint) => footprintShape(footprint, "gone", defaultClass)),
    ...assignment.unsure.map((footprint) => footprintShape(footprint, "unsure", defaultClass)),
    ...assignment.suggestions.filter(({ footprint }) => !footprint).map(suggestionShape),
  ]);
}
