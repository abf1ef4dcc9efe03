import VectorImageLayer from "ol/layer/VectorImage";
import GeoJSON from "ol/format/GeoJSON";
import type OlMap from "ol/Map";
import { transformExtent } from "ol/proj";
import VectorSource from "ol/source/Vector";
import { Fill, Stroke, Style } from "ol/style";

const FROM_ZOOM = 16.9;

export const geojson = new GeoJSON({ featureProjection: "EPSG:3857" });

export const labelStyle = [
  new Style({ stroke: new Stroke({ color: "rgba(0, 0, 0, 0.5)", width: 3 }) }),
  new Style({
    stroke: new Stroke({ color: "#ffe14d", width: 1.5 }),
    fill: new Fill({ color: "rgba(255, 225, 77, 0.12)" }),
  }),
];

/** Shows the accepted labels in view once the map is close enough. Returns a function that reloads them. */
export function addLabelLayer(map: OlMap, url: string): () => void {
  const source = new VectorSource();
  const layer = new VectorImageLayer({ source, style: labelStyle, minZoom: FROM_ZOOM });
  map.addLayer(layer);
  let loading = new AbortController();

  async function load(): Promise<void> {
    loading.abort();
    loading = new AbortController();
    const view = map.getView();
    if ((view.getZoom() ?? 0) <= FROM_ZOOM) return;
    const address = new URL(url, location.href);
    address.searchParams.set(
      "bbox",
      transformExtent(view.calculateExtent(), "EPSG:3857", "EPSG:4326").join(","),
    );
    const response = await fetch(address, { signal: loading.signal });
    if (!response.ok) return;
    const features = geojson.readFeatures(await response.json());
    source.clear(true);
    source.addFeatures(features);
  }

  // The labels on show stay after a failed or overtaken request, and the next move asks again.
  const reload = () => void load().catch(() => undefined);
  map.on("moveend", reload);
  return reload;
}
