import Feature from "ol/Feature";
import { MultiLineString, MultiPoint, MultiPolygon, type Geometry } from "ol/geom";
import type VectorSource from "ol/source/Vector";
import type { StyleLike } from "ol/style/Style";

import type { Figure } from "../geometry/figure";
import type { Point } from "../geometry/plane";

const coordinates = (points: readonly Point[]) => points.map((point) => [...point]);

function styled(geometry: Geometry, style: StyleLike): Feature {
  const feature = new Feature(geometry);
  feature.setStyle(style);
  return feature;
}

export function figureFeature({ parts, isLine }: Figure, style: StyleLike): Feature {
  if (isLine) return styled(new MultiLineString(parts.map(([path]) => coordinates(path))), style);
  return styled(
    new MultiPolygon(parts.map((rings) => rings.map((ring) => coordinates([...ring, ring[0]])))),
    style,
  );
}

export function pointsFeature(points: readonly Point[], style: StyleLike): Feature {
  return styled(new MultiPoint(coordinates(points)), style);
}

export function refill(source: VectorSource, features: Feature[]): void {
  source.clear(true);
  source.addFeatures(features);
}
