import type { Action, Doc, Shape } from "../document/document";
import type { Corner } from "../geometry/corners";
import type { Outline } from "../geometry/outline";
import type { Point, Ring } from "../geometry/plane";
import type { Click, Suggestion } from "../hub/protocol";

export interface Pointer {
  readonly at: Point;
  /** How near counts as "on": some pixels at the current zoom, and more for a finger. */
  readonly reach: number;
  readonly snapping: boolean;
  /** Shift is held. */
  readonly amending?: boolean;
}

/** What a tool may see and do. */
export interface Bench {
  readonly doc: Doc;
  readonly selected: Shape | null;
  readonly corner: Corner | null;
  readonly tool: Tool;
  readonly className: string;
  changed(): void;
  select(id: string | null, corner?: Corner): void;
  perform(action: Action): void;
  addLabel(ring: Ring): void;
  /** Where the pointer snaps to, on any shape but the one named. */
  snap(pointer: Pointer, except?: string): Point | null;
  /** The model's outlines for these clicks, best first, clear of every shape but the one named. */
  trace(clicks: readonly Click[], except?: string): Promise<Suggestion[]>;
}

/** What a tool shows of an edit that is not made yet. */
export interface Sketch {
  readonly outline?: Outline;
  readonly path?: readonly Point[];
  readonly corners?: readonly Point[];
  readonly midpoints?: readonly Point[];
  readonly snapped?: Point | null;
  readonly cursor: "crosshair" | "pointer" | "move" | "grab" | "progress";
}

export interface Drag {
  sketch(pointer: Pointer): Sketch;
  drop(pointer: Pointer): void;
}

export interface Tool {
  /** The corners placed so far, of a shape that is being drawn. */
  readonly placed: readonly Point[];
  readonly hint: string | null;
  /** `pointer` is null when nothing hovers over the map, as on a touch screen. */
  sketch(pointer: Pointer | null, reach: number): Sketch;
  click(pointer: Pointer): void;
  /** Starts a drag, or returns null to let the map pan. */
  grab?(pointer: Pointer): Drag | null;
  finish?(): void;
  takeBack?(): void;
}
