import type { FeatureCollection } from "geojson";
import Control from "ol/control/Control";
import { isEmpty } from "ol/extent";
import VectorLayer from "ol/layer/Vector";
import type OlMap from "ol/Map";
import VectorSource from "ol/source/Vector";
import { Circle, Stroke, Style } from "ol/style";

import { byId, element, pageConfig } from "./dom";
import type { Imagery } from "./hub/protocol";
import { gettext } from "./i18n";
import { embeddedMap, fitWhenShown } from "./maps/embedded";
import { imageryExtent } from "./maps/imagery";
import { addLabelLayer, geojson, labelStyle } from "./maps/label-layer";
import { pollTasks } from "./maps/polling";
import { publishExtent } from "./maps/published-extent";
import { pinStyle } from "./maps/styles";
import { TaskLayer, type TaskCollection } from "./maps/task-layer";
import { STATE_NAMES, stateLegend } from "./maps/task-states";

interface LiveConfig {
  imagery: Imagery;
  tasksUrl: string;
  labelsUrl: string;
  taskUrl: string;
  /** For a map that nobody steers: it shows every task again whenever its size changes. */
  staysFitted?: boolean;
}

interface InlineConfig {
  imagery: Imagery;
  features: FeatureCollection;
}

function showProgress(map: OlMap, config: LiveConfig): void {
  const tasks = new TaskLayer();
  map.addLayer(tasks.layer);
  const reloadLabels = addLabelLayer(map, config.labelsUrl);
  const legend = stateLegend();
  const trouble = element("p", "map-note", gettext("The tasks could not be loaded. Trying again…"));
  trouble.hidden = true;
  for (const part of [legend, trouble]) map.addControl(new Control({ element: part }));

  let fitted = false;
  const fit = () => {
    const extent = fitted ? tasks.extent : imageryExtent(config.imagery);
    fitWhenShown(map, extent, [16, 16, legend.offsetHeight + 36, 16]);
  };
  const show = (collection: TaskCollection) => {
    tasks.show(collection);
    if (fitted) return reloadLabels();
    fitted = collection.features.length > 0;
    fit();
  };
  if (config.staysFitted) map.on("change:size", fit);
  pollTasks(config.tasksUrl, show, (ok) => (trouble.hidden = ok));

  map.on("click", ({ coordinate }) => {
    const task = tasks.taskAt(coordinate);
    if (task) location.assign(config.taskUrl.replace("{id}", task.id));
  });
  map.on("pointermove", ({ coordinate, dragging }) => {
    if (dragging) return;
    const task = tasks.taskAt(coordinate);
    const target = byId("task-map");
    target.style.cursor = task ? "pointer" : "";
    target.title = task
      ? gettext("Task %(id)s: %(state)s", { id: task.id, state: STATE_NAMES[task.state] })
      : "";
  });
}

function showFeatures(map: OlMap, { imagery, features }: InlineConfig): void {
  const read = geojson.readFeatures(features);
  const [source, pins] = [
    new VectorSource({ features: read }),
    read.filter((one) => one.get("kind") === "pin"),
  ];
  const border = new Style({ stroke: new Stroke({ color: "#ffffff", width: 2 }) });
  const imagined = new Style({ stroke: new Stroke({ color: "#ff4fd8", width: 3, lineDash: [2, 5] }) });
  const spot = new Style({ image: new Circle({ radius: 12, stroke: border.getStroke() ?? undefined }) });
  const styles: Record<string, Style | undefined> = { task: border, false: imagined, asked: imagined, spot };
  map.addLayer(
    new VectorLayer({ source, style: (feature) => styles[feature.get("kind") as string] ?? labelStyle }),
  );
  pins.forEach((pin, index) => pin.setStyle(pinStyle(index + 1)));
  const extent = source.getExtent();
  fitWhenShown(map, extent && !isEmpty(extent) ? extent : imageryExtent(imagery), [24, 24, 24, 24]);
}

const config = pageConfig<LiveConfig | InlineConfig>("task-map-config");
const map = embeddedMap(byId("task-map"), config.imagery);
publishExtent(map);
if ("features" in config) showFeatures(map, config);
else showProgress(map, config);
