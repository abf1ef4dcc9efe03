import { adding, figureIn, type Action, type Shape } from "../document/document";
import { geometryOf, moved, type Figure } from "../geometry/figure";
import type { Point } from "../geometry/plane";

const drawn = (figure: Figure, className: string): Omit<Shape, "id"> => {
  return {
    status: "label",
    geometry: geometryOf(figure),
    className,
    attributes: {},
    origin: "drawn",
    from: {},
  };
};

export function draw(figure: Figure, className: string): Action {
  return adding([drawn(figure, className)]);
}

/** A copy stands for another object, so it is the mapper's own, whoever made the original. */
export function duplicate(originals: readonly Shape[], by: Point): Action {
  return adding(
    originals.map((shape) => ({
      ...drawn(moved(figureIn(shape), by), shape.className),
      attributes: shape.origin === "imported" ? {} : shape.attributes,
    })),
  );
}
