import type { Figure } from "../geometry/figure";
import type { Point } from "../geometry/plane";

export interface Remark {
  readonly kind: "right" | "off" | "missed" | "extra";
  readonly at: Point;
  /** The known answer, where the work differs from it. */
  readonly figure?: Figure;
}

/** What a practice task adds to the editor. */
export interface Coaching {
  readonly text: string;
  /** The name of the command to point at. */
  readonly button?: string;
  /** Places to click, in turn. */
  readonly spots: readonly Point[];
  readonly remarks: readonly Remark[];
}
