import { discard } from "../actions/discard";
import { reshape } from "../actions/reshape";
import { figureIn } from "../document/document";
import { selfCrossing, untangled } from "../geometry/crossing";
import { gettext } from "../i18n";
import type { Check } from "./problem";

export const selfCrossed: Check = (shape) => {
  const at = selfCrossing(figureIn(shape));
  if (!at) return null;
  const mended = untangled(figureIn(shape));
  const fix = mended
    ? { label: gettext("Untangle"), action: reshape([shape.id], () => mended) }
    : { label: gettext("Remove it"), action: discard([shape.id]) };
  return { message: gettext("An outline crosses itself."), at, blocks: true, fix };
};
