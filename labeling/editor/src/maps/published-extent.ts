import type OlMap from "ol/Map";

/** Keeps the visible Web Mercator extent in `data-extent`, by which a browser test finds a place on the map. */
export function publishExtent(map: OlMap): void {
  map.on("postrender", ({ frameState }) => {
    const dataset = map.getViewport()?.dataset;
    const extent = frameState?.extent?.join(",");
    if (dataset && extent && dataset.extent !== extent) dataset.extent = extent;
  });
}
