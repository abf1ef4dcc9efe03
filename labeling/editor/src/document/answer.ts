import type { Answer } from "../hub/protocol";
import { withStatus, type Doc } from "./document";

/** Labels keep the document's order, so that the hub's `index` of a bad one leads back to its shape. */
export function answerOf(doc: Doc): Answer {
  return {
    labels: withStatus(doc, "label").map(({ geometry, className, from }) => {
      return { geometry, class_name: className, ...from };
    }),
    gone: withStatus(doc, "gone").flatMap(({ from }) => from.footprint ?? []),
    rejected: withStatus(doc, "rejected").flatMap(({ from }) => from.suggestion ?? []),
  };
}
