import { buffer, extend, getCenter, getIntersection, getWidth } from "ol/extent";
import DragPan from "ol/interaction/DragPan";
import KeyboardPan from "ol/interaction/KeyboardPan";
import MouseWheelZoom from "ol/interaction/MouseWheelZoom";
import PinchZoom from "ol/interaction/PinchZoom";
import OlMap from "ol/Map";

import { shapeOutline, type Shape } from "../document/document";
import { boundsOf } from "../geometry/outline";
import type { EditorConfig } from "../hub/protocol";
import { creditControl, imageryLayer, imageryView } from "../maps/imagery";
import { publishExtent } from "../maps/published-extent";
import type { Workspace } from "../work/workspace";
import { Gestures } from "./gestures";
import { Layers } from "./layers";

/** Room above for the hint, and below for the selection's buttons. */
const PADDING = [48, 12, 66, 12];
/** How far past the task's border to look for the rest of its own shapes, as a share of its width. */
const OVERHANG = 0.06;
/** A task is about eight roofs wide, and at this width on screen their corners stand apart. */
const CLOSE_TASK_PX = 800;

/** The editor's map. It draws the workspace and never changes it, except through the tool in hand. */
export class MapView {
  private readonly map: OlMap;
  private readonly layers: Layers;
  private readonly gestures = new Gestures(() => this.drawSketch());
  private work: Workspace | null = null;
  private selectedId?: string;
  /** Whether stepping zoomed in, in which case the whole task comes back when it ends. */
  private closedIn = false;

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
      this.fit(work);
    }
    const { selected } = work;
    if (work.picked && selected?.id !== this.selectedId) {
      if (selected) this.bringIntoView(selected, work);
      else if (this.closedIn) this.fit(work);
    }
    this.selectedId = selected?.id;
    this.gestures.follow(work);
    this.layers.drawDocument(work);
    this.drawSketch();
  }

  fit({ task, doc }: Workspace): void {
    const bounds = boundsOf(task);
    const all = doc.reduce<number[]>(
      (extent, shape) => extend(extent, boundsOf(shapeOutline(shape))),
      [...bounds],
    );
    const wanted = getIntersection(all, buffer(bounds, OVERHANG * getWidth(bounds)));
    this.closedIn = false;
    this.map.updateSize();
    this.map.getView().fit(wanted, { padding: PADDING });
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

  /** Comes close enough to judge a shape, then pans no further than it must, so that the eye keeps its place. */
  private bringIntoView(shape: Shape, { task }: Workspace): void {
    const view = this.map.getView();
    const [west, south, east, north] = boundsOf(shapeOutline(shape));
    const close = getWidth(boundsOf(task)) / CLOSE_TASK_PX;
    if ((view.getResolution() ?? 0) > close) {
      view.setResolution(close);
      this.closedIn = true;
    }
    const [left, bottom, right, top] = buffer(
      view.calculateExtent(),
      -PADDING[2] * (view.getResolution() ?? 0),
    );
    view.adjustCenter([
      Math.min(0, west - left) + Math.max(0, east - right),
      Math.min(0, south - bottom) + Math.max(0, north - top),
    ]);
    this.map.renderSync();
  }

  private drawSketch(): void {
    if (!this.work) return;
    const sketch = this.gestures.sketch(this.work);
    this.layers.drawSketch(this.work, sketch);
    this.target.style.cursor = sketch.cursor;
  }
}
