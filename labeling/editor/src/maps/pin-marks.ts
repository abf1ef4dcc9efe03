import type Feature from "ol/Feature";

import { project } from "../geometry/mercator";
import type { Workspace } from "../work/workspace";
import { pointsFeature } from "./features";
import { pinStyle } from "./styles";

/** The last review's pins and then this one's, numbered as they are listed beside the map. */
export function pinMarks({ assignment, pins }: Workspace): Feature[] {
  return [...(assignment.review?.pins ?? []), ...pins].map(({ at }, index) =>
    pointsFeature([project(at)], pinStyle(index + 1)),
  );
}
