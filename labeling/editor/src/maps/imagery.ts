import Control from "ol/control/Control";
import type { Extent } from "ol/extent";
import TileLayer from "ol/layer/Tile";
import { transformExtent } from "ol/proj";
import type OlMap from "ol/Map";
import XYZ from "ol/source/XYZ";
import View from "ol/View";

import { element } from "../dom";
import type { Imagery } from "../hub/protocol";

export function imageryExtent({ bounds: [west, south, east, north] }: Imagery): Extent {
  const unwrapped = [west, south, east < west ? east + 360 : east, north];
  return transformExtent(unwrapped, "EPSG:4326", "EPSG:3857");
}

export function imageryLayer(imagery: Imagery, className = "imagery"): TileLayer {
  const crossesAntimeridian = imagery.bounds[2] < imagery.bounds[0];
  return new TileLayer({
    // A canvas of its own, so that brightness and contrast leave the shapes alone.
    className,
    // Between two zoom levels, the sharper one.
    source: new XYZ({ url: imagery.tiles, maxZoom: imagery.maxZoom, zDirection: -1, transition: 0 }),
    extent: crossesAntimeridian ? undefined : imageryExtent(imagery),
  });
}

/** OpenLayers never asks twice for a tile that failed. Those that came are in the browser's cache. */
export function retryTiles(map: OlMap): void {
  for (const layer of map.getAllLayers())
    if (layer instanceof TileLayer) (layer as TileLayer).getSource()?.refresh();
}

/** Zooms well past the imagery's own pixels, because a small roof's corners need room. */
export function imageryView(imagery: Imagery): View {
  return new View({ maxZoom: Math.max(imagery.maxZoom + 3, 21), enableRotation: false });
}

export interface Framing {
  readonly center: number[];
  readonly resolution: number;
}

export function jumpTo(view: View, { center, resolution }: Framing): void {
  view.cancelAnimations();
  view.setResolution(resolution);
  view.setCenter(center);
}

/** OpenLayers' own attributions are HTML, and a credit is text that an organiser typed. */
export function creditControl({ credit }: { credit: string }): Control {
  const line = element("p", "map-credit", credit);
  line.title = credit;
  return new Control({ element: line });
}
