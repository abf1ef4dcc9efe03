import Zoom from "ol/control/Zoom";
import { platformModifierKey } from "ol/events/condition";
import type { Extent } from "ol/extent";
import DragPan from "ol/interaction/DragPan";
import MouseWheelZoom from "ol/interaction/MouseWheelZoom";
import PinchZoom from "ol/interaction/PinchZoom";
import OlMap from "ol/Map";
import type View from "ol/View";

import type { Imagery } from "../hub/protocol";
import { gettext } from "../i18n";
import { creditControl, imageryLayer, imageryView } from "./imagery";

/** A map within a page. The wheel and one finger scroll the page; Ctrl+wheel and two fingers move the map. */
export function pageMap(target: HTMLElement, view: View): OlMap {
  const pan: DragPan = new DragPan({
    condition: ({ originalEvent }) =>
      (originalEvent as PointerEvent).pointerType !== "touch" || pan.getPointerCount() > 1,
  });
  const zoom = new Zoom({ zoomInTipLabel: gettext("Zoom in"), zoomOutTipLabel: gettext("Zoom out") });
  const map = new OlMap({
    target,
    view,
    controls: [zoom],
    interactions: [pan, new PinchZoom(), new MouseWheelZoom({ condition: platformModifierKey })],
    moveTolerance: 4,
  });
  for (const control of target.querySelectorAll<HTMLElement>(".ol-zoom button"))
    control.ariaLabel = control.title;
  return map;
}

export function embeddedMap(target: HTMLElement, imagery: Imagery): OlMap {
  const map = pageMap(target, imageryView(imagery));
  map.addLayer(imageryLayer(imagery));
  map.addControl(creditControl(imagery));
  return map;
}

/** Fits now or, if the map is not on display yet, as soon as it is. */
export function fitWhenShown(map: OlMap, extent: Extent, padding: number[]): void {
  if (map.getSize()?.every(Boolean)) map.getView().fit(extent, { padding });
  else map.once("change:size", () => fitWhenShown(map, extent, padding));
}
