import type { Action, Shape } from "../document/document";
import type { Figure } from "../geometry/figure";
import type { Point } from "../geometry/plane";

/** The ground around a document, which stays the same while it is edited. */
export interface Setting {
  readonly task: Figure;
  readonly otherTasks: readonly Figure[];
  readonly neighbours: readonly { readonly figure: Figure; readonly kind: "label" | "footprint" }[];
}

/** A mapped thing that shares ground with the shape being checked. */
export interface Contact {
  readonly figure: Figure;
  /** Absent if it is a neighbouring task's. */
  readonly shape?: Shape;
  readonly isLabel: boolean;
  readonly sharedArea: number;
}

export interface Finding {
  readonly message: string;
  /** By default, the shape's middle. */
  readonly at?: Point;
  /** The hub would refuse it. Anything else is a warning, which the mapper may dismiss. */
  readonly blocks?: boolean;
  readonly fix: { readonly label: string; readonly action: Action };
}

export interface Problem extends Finding {
  readonly check: string;
  readonly shapeId: string;
  readonly at: Point;
}

/** Looks at one label. Its finding is kept for as long as the label and its contacts stay the same. */
export type Check = (shape: Shape, setting: Setting, contacts: readonly Contact[]) => Finding | null;
