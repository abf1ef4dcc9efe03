import { getWidth, type Extent } from "ol/extent";
import GeoJSON from "ol/format/GeoJSON";
import type { MultiPolygon } from "ol/geom";
import { EXTENT } from "ol/proj/epsg3857";
import { Fill, Stroke, Style } from "ol/style";

export const geojson = new GeoJSON({ featureProjection: "EPSG:3857" });
export const WORLD = getWidth(EXTENT);
export const PADDING = [56, 24, 40, 24];

/** A line that shows on any imagery. */
export function outlined(colour: string, fill = "transparent"): Style[] {
  return [
    new Style({ stroke: new Stroke({ color: "rgba(0, 0, 0, 0.55)", width: 5 }) }),
    new Style({ stroke: new Stroke({ color: colour, width: 2.5 }), fill: new Fill({ color: fill }) }),
  ];
}

export const AREA_STYLE = outlined("#ffffff", "rgba(255, 255, 255, 0.12)");

export const outline = (given: object) => geojson.readGeometry(given) as MultiPolygon;

/** For an area that the antimeridian cuts in two, the short way round. */
export function extentOf(shape: MultiPolygon): Extent {
  if (getWidth(shape.getExtent()) < WORLD / 2) return shape.getExtent();
  const whole = shape.clone();
  whole.applyTransform((xy) => {
    for (let index = 0; index < xy.length; index += 2) if (xy[index] < 0) xy[index] += WORLD;
    return xy;
  });
  return whole.getExtent();
}
