import { areaIn } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import { gettext } from "../i18n";
import { PathTool } from "./path";

export class PolygonTool extends PathTool {
  protected readonly closes = true;

  get hint(): string {
    if (this.canFinish) return gettext("Click the next corner, or the first one again to finish.");
    if (this.placed.length) return gettext("Click the next corner.");
    return this.bench.isOfAreas
      ? gettext("Click anywhere on the edge of the area.")
      : gettext("Click one corner of the roof.");
  }

  protected advance(): void {
    this.bench.select([]);
  }

  protected complete(corners: Point[]): void {
    this.bench.addLabel(areaIn(corners));
  }
}
