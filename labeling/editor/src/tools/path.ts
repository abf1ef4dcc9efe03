import { lineAlong } from "../geometry/figure";
import { distance, type Point } from "../geometry/plane";
import type { Bench, Pointer, Sketch, Tool } from "./tool";

/** One click for each corner. A second click on the last corner ends it, or one on the first if it closes. */
export abstract class PathTool implements Tool {
  abstract readonly hint: string;
  protected abstract readonly closes: boolean;
  /** Snapping moves a corner away from its click, and a second click in either place means that corner. */
  private clicks: readonly { clicked: Point; corner: Point }[] = [];

  constructor(protected readonly bench: Bench) {}

  protected abstract complete(corners: Point[]): void;

  /** Called after each new corner. */
  protected abstract advance(): void;

  get placed(): Point[] {
    return this.clicks.map(({ corner }) => corner);
  }

  get canFinish(): boolean {
    return this.clicks.length >= (this.closes ? 3 : 2);
  }

  sketch(pointer: Pointer | null): Sketch {
    const corners = this.placed;
    const ending = pointer && this.endingAt(pointer);
    const snapped = ending ?? (pointer && this.bench.snap(pointer));
    const path = pointer ? [...corners, snapped ?? pointer.at] : corners;
    const figures = path.length > 1 ? [lineAlong(path)] : [];
    return { figures, corners, snapped, cursor: ending ? "pointer" : "crosshair" };
  }

  click(pointer: Pointer): void {
    if (this.endingAt(pointer)) return this.finish();
    const corner = this.bench.snap(pointer) ?? pointer.at;
    // A line may come back to where it has been, as a roundabout does.
    const taken = this.closes ? this.placed : this.placed.slice(-1);
    if (taken.some((other) => distance(other, corner) < pointer.reach / 4)) return;
    this.clicks = [...this.clicks, { clicked: pointer.at, corner }];
    this.advance();
  }

  finish(): void {
    if (!this.canFinish) return;
    const corners = this.placed;
    this.clicks = [];
    this.complete(corners);
  }

  takeBack(): void {
    this.clicks = this.clicks.slice(0, -1);
  }

  private endingAt({ at, reach }: Pointer): Point | null {
    if (!this.canFinish) return null;
    const ifOn = (index: number, within: number) => {
      const { clicked, corner } = this.clicks[index];
      return Math.min(distance(at, clicked), distance(at, corner)) < within ? corner : null;
    };
    // The last corner is a smaller target, to leave room for a short wall after it.
    return (this.closes ? ifOn(0, reach) : null) ?? ifOn(this.clicks.length - 1, reach / 2);
  }
}
