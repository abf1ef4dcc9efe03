import Feature from "ol/Feature";
import { LineString, MultiPoint, MultiPolygon, type Geometry } from "ol/geom";
import type { StyleLike } from "ol/style/Style";

import type { Outline } from "../geometry/outline";
import type { Point } from "../geometry/plane";

const coordinates = (points: readonly Point[]) => points.map((point) => [...point]);

function styled(geometry: Geometry, style: StyleLike): Feature {
  const feature = new Feature(geometry);
  feature.setStyle(style);
  return feature;
}

export function outlineFeature(outline: Outline, style: StyleLike): Feature {
  const closed = outline.map((rings) => rings.map((ring) => coordinates([...ring, ring[0]])));
  return styled(new MultiPolygon(closed), style);
}

export function pathFeature(points: readonly Point[], style: StyleLike): Feature {
  return styled(new LineString(coordinates(points)), style);
}

export function pointsFeature(points: readonly Point[], style: StyleLike): Feature {
  return styled(new MultiPoint(coordinates(points)), style);
}
