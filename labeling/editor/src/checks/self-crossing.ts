import { shapeOutline, withStatus } from "../document/document";
import { selfCrossing } from "../geometry/crossing";
import { memoise } from "../memoise";
import { strings } from "../strings";
import type { Check } from "./problem";

const crossingOf = memoise(selfCrossing);

export const selfCrossings: Check = (doc) =>
  withStatus(doc, "label").flatMap((shape) => {
    const at = crossingOf(shapeOutline(shape));
    return at ? [{ shapeId: shape.id, at, message: strings.selfCrossing }] : [];
  });
