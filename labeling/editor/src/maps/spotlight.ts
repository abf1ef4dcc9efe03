import type Feature from "ol/Feature";

import { boundsOf, type Figure } from "../geometry/figure";
import { rectangleAcross } from "../geometry/rectangle";
import { figureFeature } from "./features";
import { styles } from "./styles";

/** Any wider, and the shade would go round the world and cover the ground itself. */
const WIDEST_MARGIN = 1e7;

function everythingBut(task: Figure): Figure {
  const [west, south, east, north] = boundsOf(task);
  const margin = Math.min(1000 * (east - west + north - south), WIDEST_MARGIN);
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
