import { changeAll, figureIn, suggestionShape, type Action, type Shape } from "../document/document";
import { contains, middleOf } from "../geometry/figure";
import type { Suggestion } from "../hub/protocol";

/** Gives a traced label this outline, and makes the label if it is new. Suggestions under it are rejected. */
export function trace(id: string, outline: Suggestion, className: string): Action {
  const traced: Shape = { ...suggestionShape(outline), id, status: "label", className, traced: true };
  return (doc) =>
    changeAll(doc.some((shape) => shape.id === id) ? doc : [...doc, traced], (shape) => {
      if (shape.id === id) return { ...traced, attributes: shape.attributes };
      const isUnder = shape.status === "suggestion" && contains(figureIn(traced), middleOf(figureIn(shape)));
      return isUnder ? { ...shape, status: "rejected" } : shape;
    });
}
