import type { Doc } from "../document/document";
import type { Point } from "../geometry/plane";

export interface Problem {
  readonly shapeId: string;
  readonly at: Point;
  readonly message: string;
}

/** Runs after every edit, so it should cache what it learns about each geometry. */
export type Check = (doc: Doc) => Problem[];
