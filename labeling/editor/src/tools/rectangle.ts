import type { Point, Ring } from "../geometry/plane";
import { rectangleOn } from "../geometry/rectangle";
import { gettext } from "../i18n";
import { StampTool } from "./stamp";

/** Two clicks along one wall, and a third on the opposite wall. */
export class RectangleTool extends StampTool {
  protected readonly hints = [
    gettext("Click one corner of the roof."),
    gettext("Click the next corner along the same wall."),
    gettext("Click anywhere on the opposite wall."),
  ];

  protected ringThrough([start, end, across]: readonly Point[]): Ring {
    return rectangleOn(start, end, across);
  }
}
