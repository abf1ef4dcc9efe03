/** The organiser drags the footprints onto the roofs, and the form's fields follow. */
import type { FeatureCollection } from "geojson";
import { buffer } from "ol/extent";
import PointerInteraction from "ol/interaction/Pointer";
import VectorLayer from "ol/layer/Vector";
import VectorSource from "ol/source/Vector";

import { byId, pageConfig } from "./dom";
import { boundsOf, figureOf, metreAt, moved, type Geometry } from "./geometry/figure";
import { minus, plus, times, type Point } from "./geometry/plane";
import type { Imagery } from "./hub/protocol";
import { embeddedMap, fitWhenShown } from "./maps/embedded";
import { figureFeature, refill } from "./maps/features";
import { publishExtent } from "./maps/published-extent";
import { shapeStyles } from "./maps/styles";

const MARGIN_METRES = 25;

const config = pageConfig<{
  imagery: Imagery;
  features: FeatureCollection<Geometry>;
  east: number;
  north: number;
}>("offset-map-config");
const figures = config.features.features.map(({ geometry }) => figureOf(geometry));
const metre = metreAt(figures[0]);
const fields = ["id_east", "id_north"].map((id) => byId<HTMLInputElement>(id));
const typed = (): Point => [fields[0].valueAsNumber || 0, fields[1].valueAsNumber || 0];

const source = new VectorSource();
function draw(): void {
  const by = times(minus(typed(), [config.east, config.north]), metre);
  refill(
    source,
    figures.map((figure) => figureFeature(moved(figure, by), shapeStyles.footprint)),
  );
}

let grabbed = { at: [0, 0] as Point, offset: typed() };
const drag = new PointerInteraction({
  handleDownEvent({ coordinate: [x, y], originalEvent }) {
    grabbed = { at: [x, y], offset: typed() };
    return !originalEvent.shiftKey;
  },
  handleDragEvent({ coordinate: [x, y] }) {
    const offset = plus(grabbed.offset, times(minus([x, y], grabbed.at), 1 / metre));
    fields.forEach((field, axis) => (field.value = offset[axis].toFixed(2)));
    draw();
  },
});

const map = embeddedMap(byId("offset-map"), config.imagery);
map.addLayer(new VectorLayer({ source, updateWhileInteracting: true }));
map.addInteraction(drag);
publishExtent(map);
fitWhenShown(map, buffer(boundsOf(figures[0]), MARGIN_METRES * metre), [0, 0, 0, 0]);
for (const field of fields) field.addEventListener("input", draw);
draw();
