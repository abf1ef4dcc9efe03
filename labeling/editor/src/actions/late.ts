/** A validator's use of work that was sent late. */
import { changeAll, inTurn, labelShape, withStatus, type Action, type Shape } from "../document/document";
import type { Submission } from "../hub/protocol";
import { clearOf, offer } from "./offer";

/** Adds the late labels that lie where there is none. */
export function addMissing(late: Submission): Action {
  return (doc) => {
    const missing = clearOf(late.labels.map(labelShape), withStatus(doc, "label"));
    const answered = new Set(missing.map(({ from }) => from.footprint ?? 0));
    const isReplaced = (shape: Shape) => shape.status !== "label" && answered.has(shape.from.footprint ?? -1);
    return offer(missing)(changeAll(doc, (shape) => (isReplaced(shape) ? null : shape)));
  };
}

/** Puts the late work in place of all that is there. A footprint that it says nothing of is pending again. */
export function useInstead(late: Submission): Action {
  const theirs = late.labels.map(labelShape);
  const kept = new Set(theirs.map(({ from }) => from.footprint));
  const cleared = (shape: Shape): Shape | null => {
    const { footprint } = shape.from;
    if (footprint === undefined || kept.has(footprint)) return null;
    if (late.unsure.includes(footprint)) return { ...shape, status: "unsure" };
    if (late.gone.includes(footprint)) return { ...shape, status: "gone" };
    return { ...shape, status: clearOf([shape], theirs).length ? "footprint" : "merged" };
  };
  return inTurn((doc) => changeAll(doc, cleared), offer(theirs));
}
