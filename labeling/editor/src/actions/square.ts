import type { Action } from "../document/document";
import { selfCrossing } from "../geometry/crossing";
import { squared } from "../geometry/squaring";
import { reshape } from "./reshape";

export function square(id: string): Action {
  return reshape(id, (outline) => {
    const result = squared(outline);
    return selfCrossing(result) ? outline : result;
  });
}
