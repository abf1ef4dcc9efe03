import GeoJSON from "ol/format/GeoJSON";
import VectorImageLayer from "ol/layer/VectorImage";
import type OlMap from "ol/Map";
import VectorSource from "ol/source/Vector";
import { Fill, Stroke, Style, Text } from "ol/style";

import { fetched } from "./config";

/** Outlines the districts or cells of the table, whose names then lead to them. */
export async function showZones(map: OlMap, url: string): Promise<void> {
  const source = new VectorSource();
  const text = new Text({
    font: "600 12px system-ui, sans-serif",
    fill: new Fill({ color: "#fff" }),
    stroke: new Stroke({ color: "#10171d", width: 3 }),
  });
  const style = new Style({
    stroke: new Stroke({ color: "rgba(255, 255, 255, 0.75)", width: 1.25, lineDash: [6, 4] }),
    text,
  });
  map.addLayer(
    new VectorImageLayer({
      source,
      style(feature) {
        text.setText(feature.get("name") as string);
        return style;
      },
    }),
  );

  const zones = new GeoJSON().readFeatures(await fetched(url));
  source.addFeatures(zones);
  document.querySelectorAll("[data-zone]").forEach((link, index) =>
    link.addEventListener("click", () => {
      const extent = zones[index].getGeometry()?.getExtent();
      if (extent) map.getView().fit(extent);
    }),
  );
}
