import RBush, { type BBox } from "rbush";

import { figureIn, isHandmade, type Doc, type Shape } from "../document/document";
import { boundsOf, type Figure } from "../geometry/figure";
import { bodyOf, sharedArea } from "../geometry/likeness";
import type { Contact, Setting } from "./problem";

type Entry = BBox & Omit<Contact, "sharedArea"> & { readonly blame: number };

function boxOf(figure: Figure): BBox {
  const [minX, minY, maxX, maxY] = boundsOf(bodyOf(figure));
  return { minX, minY, maxX, maxY };
}

/**
 * Finds what each label runs into. Of two shapes only one is told, and that is the one to change: a person's
 * before a model's, a model's before an imported one, and otherwise the later.
 */
export function contactFinder(doc: Doc, { neighbours }: Setting): (shape: Shape) => Contact[] {
  const entries = new Map<Shape, Entry>();
  for (const [order, shape] of doc.entries()) {
    if (shape.status !== "label" && shape.status !== "footprint") continue;
    const rank = shape.origin === "drawn" ? 3 : isHandmade(shape) ? 2 : shape.origin === "suggested" ? 1 : 0;
    const [figure, isLabel] = [figureIn(shape), shape.status === "label"];
    entries.set(shape, {
      ...boxOf(figure),
      figure,
      shape,
      isLabel,
      blame: rank && rank * doc.length + order,
    });
  }
  const others = neighbours.map(({ figure, kind }) => ({
    ...boxOf(figure),
    figure,
    isLabel: kind === "label",
    blame: 0,
  }));
  const index = new RBush<Entry>().load([...entries.values(), ...others]);
  return (shape) => {
    const own = entries.get(shape);
    if (!own?.blame) return [];
    return index
      .search(own)
      .filter(({ blame }) => blame < own.blame)
      .map(({ figure, shape, isLabel }) => ({
        figure,
        shape,
        isLabel,
        sharedArea: sharedArea(own.figure, figure),
      }))
      .filter((contact) => contact.sharedArea > 0)
      .sort((a, b) => b.sharedArea - a.sharedArea);
  };
}
