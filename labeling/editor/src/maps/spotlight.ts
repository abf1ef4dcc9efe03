import type Feature from "ol/Feature";

import { boundsOf, type Figure } from "../geometry/figure";
import { rectangleAcross } from "../geometry/rectangle";
import { figureFeature } from "./features";
import { styles } from "./styles";

function everythingBut(task: Figure): Figure {
  const [west, south, east, north] = boundsOf(task);
  const margin = 1000 * (east - west + north - south);
  const surround = rectangleAcross([west - margin, south - margin], [east + margin, north + margin], 0);
  const parts = [
    [surround, ...task.parts.map(([outer]) => outer)],
    ...task.parts.flatMap(([, ...holes]) => holes.map((hole) => [hole])),
  ];
  return { parts, isLine: false };
}

/** Dims all but this ground, and draws its border. */
export function spotlight(ground: Figure): Feature[] {
  return [figureFeature(everythingBut(ground), styles.outside), figureFeature(ground, styles.border)];
}
