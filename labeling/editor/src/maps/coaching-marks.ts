import type Feature from "ol/Feature";

import type { Coaching } from "../work/coaching";
import { figureFeature, pointsFeature } from "./features";
import { numberedSpot, remarkStyles, styles } from "./styles";

/** A practice task's numbered spots, and its feedback. */
export function coachingMarks(coaching: Coaching | null): Feature[] {
  if (!coaching) return [];
  return [
    ...coaching.spots.map((spot, index) => pointsFeature([spot], numberedSpot(index + 1))),
    ...coaching.remarks.flatMap(({ kind, at, figure }) => [
      pointsFeature([at], remarkStyles[kind]),
      ...(figure ? [figureFeature(figure, styles.answer)] : []),
    ]),
  ];
}
