import { distance, type Point } from "../geometry/plane";
import { strings } from "../strings";
import type { Bench, Pointer, Sketch, Tool } from "./tool";

/** One click for each corner. A click on the first corner, or a second click on the last, closes it. */
export class PolygonTool implements Tool {
  /** Snapping moves a corner away from its click, and a second click in either place means that corner. */
  private clicks: readonly { clicked: Point; corner: Point }[] = [];

  constructor(private readonly bench: Bench) {}

  get placed(): Point[] {
    return this.clicks.map(({ corner }) => corner);
  }

  get hint(): string {
    const { start, next, close } = strings.hints.polygon;
    return this.clicks.length === 0 ? start : this.clicks.length < 3 ? next : close;
  }

  sketch(pointer: Pointer | null): Sketch {
    const corners = this.placed;
    const closes = pointer && this.closes(pointer);
    const snapped = closes ? corners[0] : pointer && this.bench.snap(pointer);
    const path = pointer ? [...corners, snapped ?? pointer.at] : corners;
    return { path, corners, snapped, cursor: closes ? "pointer" : "crosshair" };
  }

  click(pointer: Pointer): void {
    if (this.closes(pointer)) return this.finish();
    const corner = this.bench.snap(pointer) ?? pointer.at;
    if (this.placed.some((other) => distance(other, corner) < pointer.reach / 4)) return;
    this.clicks = [...this.clicks, { clicked: pointer.at, corner }];
    this.bench.select(null);
  }

  finish(): void {
    const ring = this.placed;
    if (ring.length < 3) return;
    this.clicks = [];
    this.bench.addLabel(ring);
  }

  takeBack(): void {
    this.clicks = this.clicks.slice(0, -1);
  }

  private closes({ at, reach }: Pointer): boolean {
    if (this.clicks.length < 3) return false;
    const isOn = (index: number, within: number) => {
      const { clicked, corner } = this.clicks[index];
      return Math.min(distance(at, clicked), distance(at, corner)) < within;
    };
    // The last corner is a smaller target, to leave room for a short wall after it.
    return isOn(0, reach) || isOn(this.clicks.length - 1, reach / 2);
  }
}
