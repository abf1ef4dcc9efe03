/** Comparing practice work with the known answer. */
import { figureIn, withStatus, type Doc } from "../document/document";
import { middleOf, pointsIn, type Figure } from "../geometry/figure";
import { likeness } from "../geometry/likeness";
import type { Remark } from "../work/coaching";

/** Intersection over union. Below the second, a shape is not an attempt at that object at all. */
const [RIGHT, NEAR] = [0.72, 0.25];

export const fits = (drawn: Figure, wanted: Figure): boolean => likeness(drawn, wanted) >= RIGHT;

/** A remark on each label, and on each object that has none. Each object is paired once, best match first. */
export function remarksOn(doc: Doc, answer: readonly Figure[]): Remark[] {
  const drawn = withStatus(doc, "label").map(figureIn);
  const pairs = drawn
    .flatMap((figure) => answer.map((wanted) => ({ figure, wanted, score: likeness(figure, wanted) })))
    .filter(({ score }) => score >= NEAR)
    .sort((a, b) => b.score - a.score);
  const [spare, lacking] = [new Set(drawn), new Set(answer)];
  const remarks: Remark[] = [];
  for (const { figure, wanted, score } of pairs) {
    if (!spare.has(figure) || !lacking.delete(wanted)) continue;
    spare.delete(figure);
    const at = middleOf(wanted);
    remarks.push(score >= RIGHT ? { kind: "right", at } : { kind: "off", at, figure: wanted });
  }
  return [
    ...remarks,
    ...[...spare].map((figure): Remark => ({ kind: "extra", at: middleOf(figure) })),
    ...[...lacking].map((figure): Remark => ({ kind: "missed", at: middleOf(figure), figure })),
  ];
}

/** `grades` is the right class or number of each shape in the document. */
export function remarksOnGrades(doc: Doc, grades: readonly string[]): Remark[] {
  return doc.map((shape, index) => {
    const isRight = shape.status === "label" && String(shape.value ?? shape.className) === grades[index];
    // At a corner, because its grade is written in its middle.
    return { kind: isRight ? "right" : "extra", at: pointsIn(figureIn(shape))[0] };
  });
}
