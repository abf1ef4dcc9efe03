import { changeShape, type Action } from "../document/document";

export function classify(id: string, className: string): Action {
  return (doc) =>
    changeShape(doc, id, (shape) =>
      shape.status === "label" && shape.className === className
        ? shape
        : { ...shape, className, status: "label" },
    );
}
