import {
  buffer,
  extend,
  getCenter,
  getForViewAndSize,
  getHeight,
  getIntersection,
  getWidth,
  type Extent,
} from "ol/extent";
import DragPan from "ol/interaction/DragPan";
import KeyboardPan from "ol/interaction/KeyboardPan";
import MouseWheelZoom from "ol/interaction/MouseWheelZoom";
import PinchZoom from "ol/interaction/PinchZoom";
import OlMap from "ol/Map";

import { figureIn, type Shape } from "../document/document";
import { boundsOf, figureOf } from "../geometry/figure";
import type { Assignment, Imagery, WorkConfig } from "../hub/protocol";
import { creditControl, imageryLayer, imageryView, jumpTo, retryTiles, type Framing } from "../maps/imagery";
import { Prefetcher, tilesOver } from "../maps/prefetching";
import { publishExtent } from "../maps/published-extent";
import type { Workspace } from "../work/workspace";
import { Gestures } from "./gestures";
import { Layers } from "./layers";

/** Room above for the hint, and below for the selection's buttons. */
const [TOP, SIDE, BOTTOM] = [48, 12, 66];
/** How far past the task's border to look for the rest of its own shapes, as a share of its width. */
const OVERHANG = 0.06;
/** A task is about eight roofs wide, and at this width on screen their corners stand apart. */
const CLOSE_TASK_PX = 800;

function extentOf({ task, labels, footprints, suggestions }: Assignment): Extent {
  const bounds = boundsOf(figureOf(task.geometry));
  const all = [...labels, ...footprints, ...suggestions].reduce<Extent>(
    (extent, { geometry }) => (geometry ? extend(extent, boundsOf(figureOf(geometry))) : extent),
    [...bounds],
  );
  return getIntersection(all, buffer(bounds, OVERHANG * getWidth(bounds)));
}

/** The editor's map. It draws the workspace and never changes it, except through the tool in hand. */
export class MapView {
  private readonly map: OlMap;
  private readonly layers: Layers;
  private readonly imagery: Imagery;
  private readonly gestures = new Gestures(() => this.drawSketch());
  private readonly prefetcher = new Prefetcher();
  private work: Workspace | null = null;
  private selectedId?: string;
  /** Whether stepping zoomed in, in which case the whole task comes back when it ends. */
  private closedIn = false;

  constructor(
    private readonly target: HTMLElement,
    { imagery, recipe }: WorkConfig,
  ) {
    this.imagery = imagery;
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
    const isNew = work !== this.work;
    this.work = work;
    this.gestures.follow(work);
    this.layers.drawDocument(work);
    if (isNew) this.fit(work);
    const { selected } = work;
    if (work.picked && selected?.id !== this.selectedId) {
      if (selected) this.bringIntoView(selected, work);
      else if (this.closedIn) this.fit(work);
    }
    this.selectedId = selected?.id;
    this.drawSketch();
  }

  fit({ assignment }: Workspace): void {
    this.closedIn = false;
    this.map.updateSize();
    jumpTo(this.map.getView(), this.viewOf(assignment));
    this.map.renderSync();
  }

  /** First the next task as it will open. Then both tasks in full detail, in case the network drops. */
  prepare(next: Assignment): void {
    const { center, resolution } = this.viewOf(next);
    const opening = getForViewAndSize(center, resolution, 0, this.map.getSize() ?? [0, 0]);
    const inDetail = (assignment: Assignment) =>
      tilesOver(this.imagery, extentOf(assignment), resolution / 2);
    const now = this.work ? inDetail(this.work.assignment) : [];
    this.prefetcher.want([...tilesOver(this.imagery, opening, resolution), ...now, ...inDetail(next)]);
  }

  reconnected(): void {
    retryTiles(this.map);
  }

  zoomBy(levels: number): void {
    const view = this.map.getView();
    const selected = this.work?.selected;
    view.adjustZoom(levels);
    if (selected && levels > 0) view.setCenter(getCenter(boundsOf(figureIn(selected))));
  }

  focus(): void {
    this.target.focus({ preventScroll: true });
  }

  private viewOf(assignment: Assignment): Framing {
    const [extent, [width, height]] = [extentOf(assignment), this.map.getSize() ?? [0, 0]];
    const resolution = Math.max(
      getWidth(extent) / Math.max(1, width - 2 * SIDE),
      getHeight(extent) / Math.max(1, height - TOP - BOTTOM),
      this.map.getView().getMinResolution(),
    );
    const [x, y] = getCenter(extent);
    return { center: [x, y - ((BOTTOM - TOP) / 2) * resolution], resolution };
  }

  /** Comes close enough to judge a shape, then pans no further than it must, so that the eye keeps its place. */
  private bringIntoView(shape: Shape, { task }: Workspace): void {
    const view = this.map.getView();
    const [west, south, east, north] = boundsOf(figureIn(shape));
    const close = getWidth(boundsOf(task)) / CLOSE_TASK_PX;
    if ((view.getResolution() ?? 0) > close && !figureIn(shape).isLine) {
      view.setResolution(close);
      this.closedIn = true;
    }
    const [left, bottom, right, top] = buffer(view.calculateExtent(), -BOTTOM * (view.getResolution() ?? 0));
    view.adjustCenter([
      Math.min(0, west - left) + Math.max(0, east - right),
      Math.min(0, south - bottom) + Math.max(0, north - top),
    ]);
    this.map.renderSync();
  }

  private drawSketch(): void {
    if (!this.work) return;
    this.work.pixel = this.map.getView().getResolution() ?? this.work.pixel;
    const sketch = this.gestures.sketch(this.work);
    this.layers.drawSketch(this.work, sketch);
    this.target.style.cursor = sketch.cursor;
  }
}
