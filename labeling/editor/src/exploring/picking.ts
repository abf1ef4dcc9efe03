import type { Geometry } from "geojson";
import type { Coordinate } from "ol/coordinate";
import Feature from "ol/Feature";
import VectorLayer from "ol/layer/Vector";
import type OlMap from "ol/Map";
import { toLonLat, fromLonLat } from "ol/proj";
import VectorSource from "ol/source/Vector";
import { Stroke, Style } from "ol/style";

import { byId, element } from "../dom";
import { gettext } from "../i18n";
import { geojson } from "../maps/label-layer";
import { fetched } from "./config";

const [CLICK_PX, KEY_PX] = [12, 120];

interface Found {
  geometry: Geometry;
  name: string;
  grade: string;
  source: string;
  said: [string, string][];
}

function described({ name, grade, source, said }: Found): HTMLElement[] {
  const facts = said.flatMap(([title, value]) => [element("dt", "", title), element("dd", "", value)]);
  return [
    element("p", "", element("strong", "", grade), element("br", ""), source),
    ...(said.length ? [element("h3", "", gettext("The model says")), element("dl", "facts", ...facts)] : []),
    element("p", "muted small", name),
  ];
}

/** A click, or Enter for the middle of the map, describes a footprint. Among bins, it goes closer. */
export function pickFootprints(map: OlMap, url: string, showsOutlines: () => boolean): void {
  const [chosen, view, panel] = [new Feature(), map.getView(), byId("chosen")];
  const style = [
    new Style({ stroke: new Stroke({ color: "#10171d", width: 7 }) }),
    new Style({ stroke: new Stroke({ color: "#ffffff", width: 3.5 }) }),
  ];
  map.addLayer(new VectorLayer({ source: new VectorSource({ features: [chosen] }), style }));
  let asking = new AbortController();

  async function pick(place: Coordinate, pixels: number): Promise<void> {
    if (!showsOutlines())
      return view.animate({ center: place, zoom: (view.getZoom() ?? 0) + 2, duration: 200 });
    asking.abort();
    const { signal } = (asking = new AbortController());
    const [x, y] = fromLonLat(toLonLat(place));
    try {
      const reach = pixels * (view.getResolution() ?? 0);
      const { found } = await fetched<{ found: Found | null }>(`${url}?x=${x}&y=${y}&reach=${reach}`, signal);
      chosen.setGeometry(found ? geojson.readGeometry(found.geometry) : undefined);
      panel.replaceChildren(...(found ? described(found) : [gettext("There is no footprint there.")]));
      panel.scrollIntoView({ block: "nearest" });
    } catch {
      if (!signal.aborted) panel.replaceChildren(gettext("The hub cannot be reached. Try again."));
    }
  }

  map.on("singleclick", ({ coordinate }) => void pick(coordinate, CLICK_PX));
  const target = byId("explorer-map");
  target.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target === target) void pick(view.getCenter() ?? [], KEY_PX);
  });
}
