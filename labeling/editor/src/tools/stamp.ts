import { areaIn, lineAlong } from "../geometry/figure";
import { distance, type Point, type Ring } from "../geometry/plane";
import type { Bench, Pointer, Sketch, Tool } from "./tool";

/** Makes a regular shape from a fixed number of clicks. */
export abstract class StampTool implements Tool {
  placed: readonly Point[] = [];
  /** One for each click. */
  protected abstract readonly hints: readonly string[];

  constructor(protected readonly bench: Bench) {}

  protected abstract ringThrough(points: readonly Point[]): Ring;

  get hint(): string {
    return this.hints[this.placed.length];
  }

  sketch(pointer: Pointer | null): Sketch {
    const snapped = pointer && this.bench.snap(pointer);
    const points = pointer ? [...this.placed, snapped ?? pointer.at] : this.placed;
    const isWhole = points.length === this.hints.length;
    const figures = points.length < 2 ? [] : [isWhole ? areaIn(this.ringThrough(points)) : lineAlong(points)];
    return { figures, corners: this.placed, snapped, cursor: "crosshair" };
  }

  click(pointer: Pointer): void {
    const at = this.bench.snap(pointer) ?? pointer.at;
    // A double click would otherwise make a wall, or a depth, of nothing.
    const isApart = (a: Point, b: Point) => distance(a, b) > pointer.reach / 4;
    if (!this.placed.every((other) => isApart(other, at))) return;
    const points = [...this.placed, at];
    if (points.length < this.hints.length) {
      this.placed = points;
      return this.bench.select([]);
    }
    const ring = this.ringThrough(points);
    if (ring.length === 4 && !(isApart(ring[0], ring[1]) && isApart(ring[1], ring[2]))) return;
    this.placed = [];
    this.bench.addLabel(areaIn(ring));
  }

  takeBack(): void {
    this.placed = this.placed.slice(0, -1);
  }
}
