import Control from "ol/control/Control";
import ScaleLine from "ol/control/ScaleLine";
import DoubleClickZoom from "ol/interaction/DoubleClickZoom";
import KeyboardPan from "ol/interaction/KeyboardPan";
import KeyboardZoom from "ol/interaction/KeyboardZoom";
import TileLayer from "ol/layer/Tile";
import View from "ol/View";

import { byId, pageConfig } from "./dom";
import type { ExplorerConfig } from "./exploring/config";
import { GradeSource, type Look } from "./exploring/grade-source";
import { pickFootprints } from "./exploring/picking";
import { followThreshold } from "./exploring/threshold";
import { showZones } from "./exploring/zones";
import { fitWhenShown, pageMap } from "./maps/embedded";
import { creditControl, imageryLayer, retryTiles } from "./maps/imagery";
import { publishExtent } from "./maps/published-extent";

/** Bins are asked for anew at each threshold, so the map waits for the slider to pause. */
const SETTLE_MS = 120;

const config = pageConfig<ExplorerConfig>("explorer-config");
const [target, source] = [byId("explorer-map"), byId<HTMLSelectElement>("source")];
const slider = document.querySelector<HTMLInputElement>("#threshold");
const look = (): Look => ({ threshold: slider?.valueAsNumber ?? 50, source: source.value });

// At whole zooms the painted tiles are shown pixel for pixel.
const view = new View({ maxZoom: 22, enableRotation: false, constrainResolution: true });
const map = pageMap(target, view);
for (const each of [new KeyboardPan(), new KeyboardZoom(), new DoubleClickZoom()]) map.addInteraction(each);
for (const each of [creditControl(config), new ScaleLine()]) map.addControl(each);
publishExtent(map);

// On a slow line the grades come first: they are the answer, and a small part of the bytes.
map.once("rendercomplete", () => {
  if (config.before) map.getLayers().insertAt(0, imageryLayer(config.before, "imagery-before"));
  if (config.imagery) map.getLayers().insertAt(0, imageryLayer(config.imagery, "imagery-after"));
});
if (config.before) {
  // The browser clips the two layers' canvases, so a swipe draws nothing again.
  const swipe = byId<HTMLInputElement>("swipe");
  const follow = () => target.style.setProperty("--swipe", `${swipe.value}%`);
  swipe.addEventListener("input", follow);
  follow();
}

const grades = new GradeSource(config, look());
const layer = new TileLayer({ source: grades, className: "grades" });
map.addLayer(layer);
const trouble = byId("trouble");
map.addControl(new Control({ element: trouble }));
grades.on("tileloaderror", () => (trouble.hidden = false));

function repaint(): void {
  trouble.hidden = true;
  layer.setVisible(source.value !== "none");
  if (layer.getVisible()) grades.show(look());
}
let settling: number | undefined;
slider?.addEventListener("input", () => {
  clearTimeout(settling);
  settling = setTimeout(repaint, SETTLE_MS);
});
source.addEventListener("change", repaint);
byId("try-again").addEventListener("click", () => {
  repaint();
  retryTiles(map);
});
if (slider && config.curve) followThreshold(slider, config.curve);

// The grades' tiles are twice as wide as the view's, and so one zoom behind.
const showsOutlines = () => Math.round(view.getZoom() ?? 0) > config.outlineZoom;
view.on("change:resolution", () => {
  byId("outline-key").hidden = !showsOutlines();
  byId("bin-key").hidden = showsOutlines();
});
showZones(map, config.zonesUrl).catch(() => undefined);
pickFootprints(map, config.footprintUrl, showsOutlines);
fitWhenShown(map, config.extent, [8, 8, 8, 8]);
