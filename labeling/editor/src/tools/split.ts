import { splitAlong, splitLine } from "../actions/cut";
import { figureIn, type Action } from "../document/document";
import { lengthOf, lineAlong } from "../geometry/figure";
import { distance, minus, plus, times, type Point } from "../geometry/plane";
import { snap } from "../geometry/snapping";
import { gettext } from "../i18n";
import { PathTool } from "./path";
import type { Pointer } from "./tool";

/** An end that snapped to a wall has to pass right through it. */
const THROUGH = 0.05;

function lengthened(path: readonly Point[], by: number): Point[] {
  const beyond = (end: Point, before: Point) =>
    plus(end, times(minus(end, before), by / distance(end, before)));
  const last = path.length - 1;
  return [beyond(path[0], path[1]), ...path.slice(1, last), beyond(path[last], path[last - 1])];
}

/** Splits the selected area as soon as a line crosses it, or the selected line where it is clicked. */
export class SplitTool extends PathTool {
  readonly isPassing = true;
  protected readonly closes = false;
  private missed = false;

  get hint(): string {
    if (this.missed) return gettext("That does not split the shape. Try again.");
    if (this.isOnLine) return gettext("Click the line where it should be split.");
    return gettext("Draw a line across the shape: click on one side of it, then on the other.");
  }

  override click(pointer: Pointer): void {
    const shape = this.bench.selected;
    if (!shape || !this.isOnLine) return super.click(pointer);
    const at = snap(pointer.at, [figureIn(shape)], pointer.reach);
    this.missed = !(at && this.attempt(splitLine(shape.id, at)));
  }

  protected advance(): void {
    const shape = this.bench.selected;
    this.missed = false;
    if (shape && this.canFinish)
      this.attempt(splitAlong(shape.id, lineAlong(lengthened(this.placed, THROUGH))));
  }

  /** A line that was ended short of the walls runs on to them. */
  protected complete(corners: Point[]): void {
    const shape = this.bench.selected;
    const line = shape && lineAlong(lengthened(corners, lengthOf(figureIn(shape))));
    this.missed = !(shape && line && this.attempt(splitAlong(shape.id, line)));
  }

  private get isOnLine(): boolean {
    return this.bench.selected !== null && figureIn(this.bench.selected).isLine;
  }

  private attempt(split: Action): boolean {
    const isDone = this.bench.perform(split);
    if (isDone) this.bench.putDown();
    return isDone;
  }
}
