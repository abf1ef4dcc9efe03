import { changing, figureIn, isEditable, type Action, type Shape } from "../document/document";
import { united } from "../geometry/clipping";
import { geometryOf, metreAt, type Figure } from "../geometry/figure";
import { chained } from "../geometry/lines";

/** Shapes this near each other were meant to touch. */
const GAP_METRES = { area: 0.6, line: 3 };

function asOne(figures: readonly Figure[]): Figure | null {
  const metre = metreAt(figures[0]);
  if (figures[0].isLine) return chained(figures, GAP_METRES.line * metre);
  const touching = united(figures);
  const found = touching.length === 1 ? touching : united(figures, GAP_METRES.area * metre);
  return found.length === 1 ? found[0] : null;
}

/** The shape that lives on carries the licence, so an imported one comes first. */
const seniority = ({ origin, from }: Shape) => (origin === "imported" ? 2 : 0) + (from.footprint ? 1 : 0);

/** Makes one label of shapes that touch. */
export function merge(ids: readonly string[]): Action {
  return (doc) => {
    const shapes = doc.filter((shape) => ids.includes(shape.id) && isEditable(shape));
    const figure = shapes.length > 1 && asOne(shapes.map(figureIn));
    if (!figure) return doc;
    const [heir, ...rest] = [...shapes].sort((a, b) => seniority(b) - seniority(a));
    const attributes = Object.fromEntries(
      [...rest, heir].flatMap((shape) => Object.entries(shape.attributes)),
    );
    return changing(ids, (shape) => {
      if (shape === heir)
        return { ...heir, geometry: geometryOf(figure), attributes, status: "label", reshaped: true };
      if (!rest.includes(shape)) return shape;
      return shape.from.footprint === undefined ? null : { ...shape, status: "merged" };
    })(doc);
  };
}

/** Gives a footprint the outline that was drawn over it. */
export function redraw(footprintId: string, drawn: Shape): Action {
  return changing([footprintId, drawn.id], (shape) => {
    if (shape.id === drawn.id) return null;
    const attributes = { ...shape.attributes, ...drawn.attributes };
    const { geometry, className } = drawn;
    return { ...shape, geometry, className, attributes, status: "label", reshaped: true };
  });
}
