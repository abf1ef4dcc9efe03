import { changeShapes, shapeOutline, type Action, type Shape } from "../document/document";
import { contains, middleOf } from "../geometry/outline";
import type { Suggestion } from "../hub/protocol";

/** Gives a traced label this outline, and makes the label if it is new. Suggestions under it are rejected. */
export function trace(id: string, outline: Suggestion, className: string): Action {
  const { geometry } = outline;
  const traced: Shape = {
    id,
    status: "label",
    geometry,
    className,
    from: { suggestion: outline.id },
    traced: true,
  };
  return (doc) =>
    changeShapes(doc.some((shape) => shape.id === id) ? doc : [...doc, traced], (shape) => {
      if (shape.id === id) return traced;
      const isUnder =
        shape.status === "suggestion" && contains(shapeOutline(traced), middleOf(shapeOutline(shape)));
      return isUnder ? { ...shape, status: "rejected" } : shape;
    });
}
