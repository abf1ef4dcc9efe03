import { coveredShare } from "../geometry/likeness";
import type { Answer, Recipe } from "../hub/protocol";
import { figureIn, withStatus, type Doc, type Shape } from "./document";

/** As the hub has it: a footprint that labels cover this much needs no other answer. */
const COVERED = 0.55;

/** The hub has each one's geometry and attributes. */
function gradesOf(doc: Doc): Answer {
  const [labels, unsure] = [withStatus(doc, "label"), withStatus(doc, "unsure")];
  return {
    labels: labels.map(({ className, value, from }) => ({ class_name: className, value, ...from })),
    gone: withStatus(doc, "gone").flatMap(({ from }) => from.footprint ?? []),
    unsure: unsure.flatMap(({ from }) => from.footprint ?? []),
    rejected: unsure.flatMap(({ from }) => from.suggestion ?? []),
  };
}

/** Labels keep the document's order, so that the hub's `index` of a bad one leads back to its shape. */
export function answerOf(
  doc: Doc,
  { attributes: asked, shape }: Pick<Recipe, "attributes" | "shape">,
): Answer {
  if (shape === "grade") return gradesOf(doc);
  const labels = withStatus(doc, "label");
  const kept = new Set(labels.map(({ from }) => from.footprint));
  const isBare = (shape: Shape) => coveredShare(figureIn(shape), labels.map(figureIn)) < COVERED;
  const footprints = (shapes: Shape[]) => [
    ...new Set(
      shapes.flatMap(({ from }) => (from.footprint && !kept.has(from.footprint) ? from.footprint : [])),
    ),
  ];
  return {
    labels: labels.map(({ geometry, className, attributes, from }) => ({
      geometry,
      class_name: className,
      attributes: Object.fromEntries(asked.map(({ name }) => [name, attributes[name] ?? null])),
      ...from,
    })),
    gone: footprints([...withStatus(doc, "gone"), ...withStatus(doc, "merged").filter(isBare)]),
    unsure: footprints(withStatus(doc, "unsure")),
    rejected: withStatus(doc, "rejected").flatMap(({ from }) => from.suggestion ?? []),
  };
}
