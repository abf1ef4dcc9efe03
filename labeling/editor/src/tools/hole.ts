import { cutOut } from "../actions/cut";
import { untangled } from "../geometry/crossing";
import { areaIn } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import { gettext } from "../i18n";
import { PathTool } from "./path";

/** Cuts an outline out of the selected shape. */
export class HoleTool extends PathTool {
  readonly isPassing = true;
  protected readonly closes = true;
  private missed = false;

  get hint(): string {
    if (this.missed) return gettext("That would take nothing from the shape, or all of it. Try again.");
    if (this.bench.isOfAreas)
      return gettext("Click around the ground to leave out, then the first point again.");
    return gettext("Click each corner of the courtyard, then the first one again.");
  }

  protected advance(): void {
    this.missed = false;
  }

  protected complete(corners: Point[]): void {
    const [shape, hole] = [this.bench.selected, untangled(areaIn(corners))];
    this.missed = !(shape && hole && this.bench.perform(cutOut(shape.id, hole)));
    if (!this.missed) this.bench.putDown();
  }
}
