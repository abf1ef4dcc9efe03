import type { Action, Doc, Shape } from "../document/document";
import type { Corner } from "../geometry/corners";
import type { Figure } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import type { Click, Suggestion } from "../hub/protocol";

export interface Pointer {
  readonly at: Point;
  /** How near counts as "on": some pixels at the current zoom, and more for a finger. */
  readonly reach: number;
  readonly snapping: boolean;
  readonly shift?: boolean;
}

/** What a tool may see and do. */
export interface Bench {
  readonly doc: Doc;
  /** The shapes that are on the map. */
  readonly visible: Doc;
  readonly selection: readonly Shape[];
  /** The selected shape, if there is just one. */
  readonly selected: Shape | null;
  readonly tool: Tool;
  readonly className: string;
  /** Whether what is traced is regions, and not objects or lines. */
  readonly isOfAreas: boolean;
  changed(): void;
  select(ids: readonly string[], corner?: Corner): void;
  /** Says whether anything changed. */
  perform(action: Action): boolean;
  addLabel(figure: Figure): void;
  /** Takes up the select tool. */
  putDown(): void;
  /** Where the pointer snaps to, on any shape but those named. */
  snap(pointer: Pointer, except?: readonly string[]): Point | null;
  /** The model's outlines for these clicks, best first, clear of every shape but the one named. */
  trace(clicks: readonly Click[], except?: string): Promise<Suggestion[]>;
}

/** What a tool shows of an edit that is not made yet. */
export interface Sketch {
  readonly figures?: readonly Figure[];
  /** The figures are the selected shapes on the move. */
  readonly moving?: boolean;
  readonly corners?: readonly Point[];
  readonly midpoints?: readonly Point[];
  /** The handle that turns the selection. */
  readonly turner?: Point;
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
  readonly canFinish?: boolean;
  /** It serves one edit, and Escape puts it down. */
  readonly isPassing?: boolean;
  /** `pointer` is null when nothing hovers over the map, as on a touch screen. */
  sketch(pointer: Pointer | null, reach: number): Sketch;
  click(pointer: Pointer): void;
  /** Starts a drag, or returns null to let the map pan. */
  grab?(pointer: Pointer): Drag | null;
  finish?(): void;
  takeBack?(): void;
}
