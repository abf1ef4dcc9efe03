import { distance, type Point } from "../geometry/plane";
import { rectangleOn } from "../geometry/rectangle";
import { strings } from "../strings";
import type { Bench, Pointer, Sketch, Tool } from "./tool";

/** Two clicks along one wall, and a third on the opposite wall. */
export class RectangleTool implements Tool {
  placed: readonly Point[] = [];

  constructor(private readonly bench: Bench) {}

  get hint(): string {
    return strings.hints.rectangle[this.placed.length];
  }

  sketch(pointer: Pointer | null): Sketch {
    const snapped = pointer && this.bench.snap(pointer);
    const points = pointer ? [...this.placed, snapped ?? pointer.at] : this.placed;
    const [start, end, across] = points;
    const shown = across ? { outline: [[rectangleOn(start, end, across)]] } : { path: points };
    return { ...shown, corners: this.placed, snapped, cursor: "crosshair" };
  }

  click(pointer: Pointer): void {
    const at = this.bench.snap(pointer) ?? pointer.at;
    const [start, end] = this.placed;
    // A double click would otherwise make a wall, or a depth, of nothing.
    const isApart = (a: Point, b: Point) => distance(a, b) > pointer.reach / 4;
    if (!end) {
      if (!start || isApart(start, at)) this.placed = [...this.placed, at];
      this.bench.select(null);
      return;
    }
    const ring = rectangleOn(start, end, at);
    if (!isApart(ring[1], ring[2])) return;
    this.placed = [];
    this.bench.addLabel(ring);
  }

  takeBack(): void {
    this.placed = this.placed.slice(0, -1);
  }
}
