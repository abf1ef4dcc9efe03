import { buffer, containsExtent, getCenter, intersects } from "ol/extent";
import DragPan from "ol/interaction/DragPan";
import KeyboardPan from "ol/interaction/KeyboardPan";
import MouseWheelZoom from "ol/interaction/MouseWheelZoom";
import PinchZoom from "ol/interaction/PinchZoom";
import OlMap from "ol/Map";

import { shapeOutline } from "../document/document";
import { boundsOf, type Outline } from "../geometry/outline";
import type { EditorConfig } from "../hub/protocol";
import { creditControl, imageryLayer, imageryView } from "../maps/imagery";
import { publishExtent } from "../maps/published-extent";
import type { Workspace } from "../work/workspace";
import { Gestures } from "./gestures";
import { Layers } from "./layers";

/** Room above for the hint, and below for the selection's buttons. */
const PADDING = [52, 20, 56, 20];

/** The editor's map. It draws the workspace and never changes it, except through the tool in hand. */
export class MapView {
  private readonly map: OlMap;
  private readonly layers: Layers;
  private readonly gestures = new Gestures(() => this.drawSketch());
  private work: Workspace | null = null;
  private selectedId?: string;

  constructor(
    private readonly target: HTMLElement,
    { imagery, recipe }: EditorConfig,
  ) {
    this.layers = new Layers(recipe);
    this.map = new OlMap({
      target,
      view: imageryView(imagery),
      layers: [imageryLayer(imagery), ...this.layers.all],
      controls: [creditControl(imagery)],
      // The last one sees an event first.
      interactions: [new DragPan(), new PinchZoom(), new MouseWheelZoom(), new KeyboardPan(), this.gestures],
      // A hurried click slides a little, and must still place a corner.
      moveTolerance: 4,
    });
    publishExtent(this.map);
    this.map.on("moveend", () => this.drawSketch());
    target.addEventListener("pointerdown", () => this.focus());
    target.addEventListener("pointerleave", () => this.gestures.leave());
  }

  show(work: Workspace): void {
    if (work !== this.work) {
      this.work = work;
      this.layers.open(work);
      this.fit(work.task);
    }
    const { selected } = work;
    if (selected && selected.id !== this.selectedId) this.bringIntoView(shapeOutline(selected), work.picked);
    this.selectedId = selected?.id;
    this.gestures.follow(work);
    this.layers.drawDocument(work);
    this.drawSketch();
  }

  fit(outline: Outline): void {
    this.map.updateSize();
    this.map.getView().fit(boundsOf(outline), { padding: PADDING });
    this.map.renderSync();
  }

  zoomBy(levels: number): void {
    const view = this.map.getView();
    const selected = this.work?.selected;
    const center = selected && levels > 0 ? getCenter(boundsOf(shapeOutline(selected))) : view.getCenter();
    view.animate({ zoom: (view.getZoom() ?? 0) + levels, center, duration: 120 });
  }

  focus(): void {
    this.target.focus({ preventScroll: true });
  }

  /** A shape that was clicked stays under the pointer, even if part of it is out of sight. */
  private bringIntoView(outline: Outline, wholly: boolean): void {
    const view = this.map.getView();
    const [visible, bounds] = [view.calculateExtent(), boundsOf(outline)];
    const clear = buffer(visible, -PADDING[1] * (view.getResolution() ?? 0));
    if (wholly ? containsExtent(clear, bounds) : intersects(visible, bounds)) return;
    view.animate({ center: getCenter(bounds), duration: 150 });
  }

  private drawSketch(): void {
    if (!this.work) return;
    const sketch = this.gestures.sketch(this.work);
    this.layers.drawSketch(this.work, sketch);
    this.target.style.cursor = sketch.cursor;
  }
}
