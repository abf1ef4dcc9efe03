import { figureIn, withStatus, type Shape } from "../document/document";
import type { Point, Ring } from "../geometry/plane";
import { rectangleAcross } from "../geometry/rectangle";
import { axisOf, isRound } from "../geometry/squaring";
import { gettext } from "../i18n";
import { StampTool } from "./stamp";
import type { Pointer } from "./tool";

/** Two opposite corners of a rectangle that lines up with the selected shape, or else with the last one. */
export class AlignedTool extends StampTool {
  protected readonly hints = [
    gettext("Click one corner of a roof that lines up with the last or the selected one."),
    gettext("Click the opposite corner."),
  ];
  private axis = 0;

  override click(pointer: Pointer): void {
    if (!this.placed.length) {
      const hasWalls = (shape: Shape) => !isRound(figureIn(shape));
      const model = [...withStatus(this.bench.doc, "label"), ...this.bench.selection]
        .reverse()
        .find(hasWalls);
      this.axis = model ? axisOf(figureIn(model)) : 0;
    }
    super.click(pointer);
  }

  protected ringThrough([start, end]: readonly Point[]): Ring {
    return rectangleAcross(start, end, this.axis);
  }
}
