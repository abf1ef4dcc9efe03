import { changing, type Action } from "../document/document";

/** Giving a pending shape a class accepts it. */
export function classify(ids: readonly string[], className: string, value?: number): Action {
  return changing(ids, (shape) =>
    shape.status === "label" && shape.className === className && shape.value === value
      ? shape
      : { ...shape, className, value, status: "label" },
  );
}

/** Sets an attribute or, with null, takes it away. */
export function describe(ids: readonly string[], name: string, value: string | null): Action {
  return changing(ids, (shape) => {
    if ((shape.attributes[name] ?? null) === value) return shape;
    const others = Object.entries(shape.attributes).filter(([key]) => key !== name);
    const attributes = Object.fromEntries(value === null ? others : [...others, [name, value]]);
    return { ...shape, attributes, status: "label" };
  });
}

export function doubt(ids: readonly string[]): Action {
  return changing(ids, (shape) => (shape.status === "unsure" ? shape : { ...shape, status: "unsure" }));
}
