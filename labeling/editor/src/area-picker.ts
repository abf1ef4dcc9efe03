import Control from "ol/control/Control";
import Feature from "ol/Feature";
import { MultiPolygon, Polygon } from "ol/geom";
import Draw from "ol/interaction/Draw";
import Modify from "ol/interaction/Modify";
import VectorLayer from "ol/layer/Vector";
import VectorSource from "ol/source/Vector";

import { button, byId, element, pageConfig } from "./dom";
import type { Imagery } from "./hub/protocol";
import { gettext } from "./i18n";
import { embeddedMap, fitWhenShown } from "./maps/embedded";
import { imageryExtent } from "./maps/imagery";
import { publishExtent } from "./maps/published-extent";
import { AREA_STYLE, geojson, PADDING } from "./picking/outlines";
import { keepPreviewed } from "./picking/preview";
import { showScenes } from "./picking/scenes";
import { worldMap } from "./picking/world";

interface Config {
  readonly imagery: Imagery | null;
  readonly input: string;
  /** Where to ask about an area, if it may be typed and uploaded too. */
  readonly preview?: string;
  /** The footprints of what a search found. */
  readonly scenes?: object[];
}

const config = pageConfig<Config>("area-map-config");
const input = byId<HTMLInputElement>(config.input);

/** A form that comes back with errors still holds the area that was drawn. */
function savedPolygons(): Polygon[] {
  try {
    const saved = geojson.readGeometry(input.value);
    return saved instanceof MultiPolygon ? saved.getPolygons() : saved instanceof Polygon ? [saved] : [];
  } catch {
    return [];
  }
}

const source = new VectorSource({ features: savedPolygons().map((polygon) => new Feature(polygon)) });
const draw = new Draw({ source, type: "Polygon" });
const modify = new Modify({ source });
const hint = element("p", "map-hint");
const drawButton = button("button small", () => setDrawing(!draw.getActive()), gettext("Draw area"));
const clearButton = button("button small", () => source.clear(), gettext("Clear"));

function setDrawing(drawing: boolean): void {
  draw.setActive(drawing);
  modify.setActive(!drawing);
  render();
}

function render(): void {
  const [drawing, empty] = [draw.getActive(), source.isEmpty()];
  drawButton.setAttribute("aria-pressed", String(drawing));
  clearButton.disabled = empty;
  hint.textContent = drawing
    ? gettext("Click each corner, then the first one again to finish.")
    : empty
      ? gettext("No area is drawn.")
      : gettext("Drag a corner or an edge to adjust the area, or draw another.");
  hint.hidden = empty && !drawing && Boolean(config.preview);
}

source.on("change", () => {
  const polygons = source.getFeatures().flatMap((feature) => feature.getGeometry() ?? []);
  // By coordinates, because OpenLayers corrupts the Polygon objects that it makes a MultiPolygon from.
  const area =
    polygons.length === 1
      ? polygons[0]
      : new MultiPolygon(polygons.map((polygon) => polygon.getCoordinates()));
  input.value = polygons.length ? geojson.writeGeometry(area, { decimals: 7, rightHanded: true }) : "";
  input.dispatchEvent(new Event("change", { bubbles: true }));
  render();
});
// An outline that was left open is what the person means. Without it, the form would take the whole imagery.
input.form?.addEventListener("submit", (event) => {
  const sketch = (draw.getOverlay().getSource()?.getFeatures() ?? []) as Feature[];
  const open = sketch.map((feature) => feature.getGeometry()).find((each) => each instanceof Polygon);
  if (!draw.getActive() || !open) return;
  // The ring also holds the pointer's place, and its first corner again.
  if (open.getCoordinates()[0].length >= 5) return draw.finishDrawing();
  event.preventDefault();
  hint.scrollIntoView({ block: "center" });
});
source.on("addfeature", () => setDrawing(false));
document.addEventListener("keydown", ({ key }) => key === "Escape" && setDrawing(false));

const target = byId("area-map");
const map = config.imagery ? embeddedMap(target, config.imagery) : worldMap(target);
if (config.scenes) showScenes(map, config.scenes);
if (config.preview) keepPreviewed(map, config.preview, input, () => source.clear());
map.addLayer(new VectorLayer({ source, style: AREA_STYLE }));
map.addInteraction(draw);
map.addInteraction(modify);
map.addControl(new Control({ element: element("div", "map-toolbar", drawButton, clearButton, hint) }));
publishExtent(map);
if (config.imagery) fitWhenShown(map, imageryExtent(config.imagery), PADDING);
else if (!source.isEmpty()) fitWhenShown(map, source.getExtent()!, PADDING);
setDrawing(false);
