import type OlMap from "ol/Map";

/**
 * Keeps the visible Web Mercator extent in `data-extent`, by which a browser test finds a place on the map.
 * `data-drawn` follows it once every tile is there.
 */
export function publishExtent(map: OlMap): void {
  const publish = (name: string, extent?: number[] | null) => {
    const dataset = map.getViewport()?.dataset;
    if (dataset && extent && dataset[name] !== String(extent)) dataset[name] = String(extent);
  };
  map.on("postrender", ({ frameState }) => publish("extent", frameState?.extent));
  map.on("rendercomplete", ({ frameState }) => publish("drawn", frameState?.extent));
}
