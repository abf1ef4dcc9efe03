import Feature from "ol/Feature";
import VectorLayer from "ol/layer/Vector";
import type OlMap from "ol/Map";
import VectorSource from "ol/source/Vector";
import { Fill, Stroke, Style, Text } from "ol/style";

import { outline } from "./outlines";

function sceneStyle(number: number, isChosen: boolean): Style {
  const text = new Text({
    text: String(number),
    font: "bold 14px system-ui, sans-serif",
    overflow: true,
    fill: new Fill({ color: "#ffffff" }),
    stroke: new Stroke({ color: "#17222b", width: 4 }),
  });
  return new Style({
    stroke: new Stroke({ color: "#56b4e9", width: isChosen ? 3 : 1.5 }),
    fill: isChosen ? new Fill({ color: "rgba(86, 180, 233, 0.35)" }) : undefined,
    text,
    zIndex: Number(isChosen),
  });
}

/** Each footprint has the number of its result, and is filled while that is ticked. */
export function showScenes(map: OlMap, footprints: object[]): void {
  const ticks = document.querySelectorAll<HTMLInputElement>("[name=chosen]");
  const features = footprints.map((footprint, index) => {
    const feature = new Feature(outline(footprint));
    const restyle = () => feature.setStyle(sceneStyle(index + 1, ticks[index].checked));
    ticks[index].addEventListener("change", restyle);
    restyle();
    return feature;
  });
  map.addLayer(new VectorLayer({ source: new VectorSource({ features }) }));
}
