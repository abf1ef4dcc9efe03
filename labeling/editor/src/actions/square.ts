import type { Action } from "../document/document";
import { selfCrossing } from "../geometry/crossing";
import { isRound, squared } from "../geometry/squaring";
import { reshape } from "./reshape";

export function square(ids: readonly string[]): Action {
  return reshape(ids, (figure) => {
    if (figure.isLine || isRound(figure)) return null;
    const result = squared(figure);
    return selfCrossing(result) ? null : result;
  });
}
