import { circleAcross } from "../geometry/circle";
import type { Point, Ring } from "../geometry/plane";
import { gettext } from "../i18n";
import { StampTool } from "./stamp";

/** Two clicks across it, because a roof's edge is easier to see than its middle. */
export class CircleTool extends StampTool {
  protected readonly hints = [
    gettext("Click the edge of a round roof."),
    gettext("Click the edge straight across."),
  ];

  protected ringThrough([start, end]: readonly Point[]): Ring {
    return circleAcross(start, end);
  }
}
