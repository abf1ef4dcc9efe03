import Control from "ol/control/Control";
import ScaleLine from "ol/control/ScaleLine";
import Feature from "ol/Feature";
import TopoJSON from "ol/format/TopoJSON";
import { MultiPolygon, type Polygon } from "ol/geom";
import Graticule from "ol/layer/Graticule";
import VectorLayer from "ol/layer/Vector";
import type OlMap from "ol/Map";
import { fromLonLat, toLonLat } from "ol/proj";
import VectorSource from "ol/source/Vector";
import { Fill, Stroke, Style, Text } from "ol/style";
import View from "ol/View";

import { element } from "../dom";
import { gettext } from "../i18n";
import { pageMap } from "../maps/embedded";
import { creditControl } from "../maps/imagery";

const LAND = new Style({ fill: new Fill({ color: "#4b5862" }), stroke: new Stroke({ color: "#7d8b96" }) });
/** Closer in, a coast this rough would put a harbour town in the sea. In metres a pixel. */
const FINEST = 150;
/** A country has its name once it is this wide on the screen. */
const NAMED_PIXELS = 22;

/** For finding a place before there is imagery. Everything on it comes from the hub itself. */
export function worldMap(target: HTMLElement): OlMap {
  const view = new View({ center: fromLonLat([20, 10]), zoom: 1, maxZoom: 19, enableRotation: false });
  const map = pageMap(target, view);
  const [land, names] = [new VectorSource(), new VectorSource()];
  map.addLayer(new VectorLayer({ source: land, style: LAND, minResolution: FINEST }));
  map.addLayer(new VectorLayer({ source: names, declutter: true, minResolution: FINEST }));
  map.addLayer(graticule());
  map.addControl(new ScaleLine());
  map.addControl(creditControl({ credit: "Natural Earth" }));
  map.addControl(lookUpControl(map));
  // The map can be used without them.
  addCountries(land, names).catch(() => {});
  return map;
}

function label(options: ConstructorParameters<typeof Text>[0]): Text {
  const colours = {
    fill: new Fill({ color: "#e4e9ed" }),
    stroke: new Stroke({ color: "#2b3238", width: 3 }),
  };
  return new Text({ font: "12px system-ui, sans-serif", ...colours, ...options });
}

async function addCountries(land: VectorSource, names: VectorSource): Promise<void> {
  const response = await fetch(new URL("countries.json", import.meta.url));
  const countries = new TopoJSON({ layers: ["countries"] }).readFeatures(await response.json());
  for (const country of countries) {
    const name = country.get("name") as string;
    // It goes round the pole, which this projection cannot show.
    if (name === "Antarctica") continue;
    const given = country.getGeometry() as Polygon | MultiPolygon;
    const parts = given instanceof MultiPolygon ? given.getCoordinates() : [given.getCoordinates()];
    const shape = new MultiPolygon(parts.map((rings) => rings.map(projected)));
    const [largest] = shape.getPolygons().sort((one, other) => other.getArea() - one.getArea());
    const point = new Feature(largest.getInteriorPoint());
    const style = new Style({ text: label({ text: name, padding: [2, 2, 2, 2] }) });
    const width = Math.sqrt(largest.getArea());
    point.setStyle((_, resolution) => (width > NAMED_PIXELS * resolution ? style : undefined));
    land.addFeature(new Feature(shape));
    names.addFeature(point);
  }
}

/** A ring that crosses the antimeridian goes on past it, and does not leap across the map. */
function projected(ring: number[][]): number[][] {
  let last = ring[0][0];
  return ring.map(([longitude, latitude]) => {
    last = longitude + 360 * Math.round((last - longitude) / 360);
    return fromLonLat([last, latitude]);
  });
}

function graticule(): Graticule {
  const degrees = (value: number) => `${Number(value.toFixed(4))}°`;
  return new Graticule({
    strokeStyle: new Stroke({ color: "rgba(255, 255, 255, 0.14)" }),
    intervals: [30, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001],
    targetSize: 90,
    showLabels: true,
    lonLabelFormatter: (value) => degrees(value - 360 * Math.round(value / 360)),
    latLabelFormatter: degrees,
    lonLabelPosition: 0.09,
    latLabelPosition: 0.99,
    lonLabelStyle: label({ textBaseline: "bottom" }),
    latLabelStyle: label({ textAlign: "end" }),
  });
}

/** Only a link: nothing goes to another host unless someone follows it. */
function lookUpControl(map: OlMap): Control {
  const link = element("a", "map-link", gettext("Look here on OpenStreetMap"));
  Object.assign(link, { target: "_blank", rel: "noreferrer" });
  const point = () => {
    const view = map.getView();
    const [longitude, latitude] = toLonLat(view.getCenter()!).map((each) => each.toFixed(5));
    link.href = `https://www.openstreetmap.org/#map=${Math.round(view.getZoom()!)}/${latitude}/${longitude}`;
  };
  map.on("moveend", point);
  point();
  return new Control({ element: link });
}
