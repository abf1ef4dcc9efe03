import { lineAlong } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import { gettext } from "../i18n";
import { PathTool } from "./path";

export class LineTool extends PathTool {
  protected readonly closes = false;

  get hint(): string {
    if (this.canFinish) return gettext("Click the next bend, or the last point again to finish.");
    return this.placed.length ? gettext("Click the next bend.") : gettext("Click where the line starts.");
  }

  protected advance(): void {
    this.bench.select([]);
  }

  protected complete(corners: Point[]): void {
    this.bench.addLabel(lineAlong(corners));
  }
}
