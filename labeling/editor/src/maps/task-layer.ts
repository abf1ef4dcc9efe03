import type { FeatureCollection } from "geojson";
import { createEmpty, extend, intersects, type Extent } from "ol/extent";
import ImageLayer from "ol/layer/Image";
import ImageCanvas from "ol/source/ImageCanvas";

import { element } from "../dom";
import {
  boundsAround,
  contains,
  figureOf,
  middleOf,
  partsOf,
  type Bounds,
  type Figure,
  type Geometry,
} from "../geometry/figure";
import { project } from "../geometry/mercator";
import type { Point } from "../geometry/plane";
import { stateBadge, stateColour, TASK_STATES, type TaskState } from "./task-states";

export type TaskCollection = FeatureCollection<
  Geometry | null,
  { state: TaskState; unheld_state?: TaskState; batch?: boolean }
>;

interface Task {
  readonly id: string;
  readonly state: TaskState;
  readonly geometry: Geometry;
  readonly bounds: Bounds;
  /** One of a batch's footprints, which lie scattered over the tiles. */
  readonly isBatched: boolean;
}

/** Sizes of a task on screen, in pixels: below the first it is a plain box, and below the second it has no mark. */
const OUTLINED_FROM = 7;
const MARKED_FROM = 12;
/** However far out the map is, a batched footprint shows as a dot of this size. */
const DOT = 5;
/** From this size the imagery and its labels matter more than the task's colour. */
const CLEAR_FROM = 120;

/** Projects two corners only, since most tasks of a large project are never seen closely enough to outline. */
function boundsOfGeometry(geometry: Geometry): Bounds {
  const parts = partsOf(geometry);
  const corners = parts.length === 1 ? parts[0][0] : parts.flat(2);
  const [west, south, east, north] = boundsAround(corners as unknown as Point[]);
  return [...project([west, south]), ...project([east, north])];
}

/** Paints tasks straight onto a canvas: 100,000 OpenLayers features would stall the page at every update. */
export class TaskLayer {
  private tasks: Task[] = [];
  private readonly canvas = element("canvas", "");
  private readonly looks = TASK_STATES.map((state) => ({
    state,
    colour: stateColour(state),
    badge: stateBadge(state),
  }));
  private readonly source = new ImageCanvas({
    canvasFunction: (extent, resolution, pixelRatio, size) =>
      this.paint(extent, resolution, pixelRatio, size),
  });

  readonly layer = new ImageLayer({ source: this.source });

  show({ features }: TaskCollection): void {
    const tasks = features.flatMap(
      ({ id, geometry: whole, properties: { state, batch: isBatched = false } }) => {
        if (!whole) return [];
        const pieces = isBatched
          ? partsOf(whole).map((coordinates): Geometry => ({ type: "Polygon", coordinates }))
          : [whole];
        return pieces.map((geometry) => {
          return { id: String(id), state, geometry, bounds: boundsOfGeometry(geometry), isBatched };
        });
      },
    );
    // A click finds a batch before the tile under it.
    this.tasks = tasks.sort((one, other) => Number(other.isBatched) - Number(one.isBatched));
    this.source.changed();
  }

  get extent(): Extent {
    return this.tasks.reduce((extent, { bounds }) => extend(extent, bounds), createEmpty());
  }

  taskAt([x, y]: number[]): Task | undefined {
    const spot = [x, y, x, y];
    return this.tasks.find(
      ({ bounds, geometry }) => intersects(bounds, spot) && contains(figureOf(geometry), [x, y]),
    );
  }

  private paint(extent: Extent, resolution: number, pixelRatio: number, size: number[]): HTMLCanvasElement {
    [this.canvas.width, this.canvas.height] = size;
    const pen = this.canvas.getContext("2d");
    if (!pen) return this.canvas;
    pen.scale(pixelRatio, pixelRatio);
    pen.strokeStyle = "#ffffff";
    const pixel = ([x, y]: Point): Point => [(x - extent[0]) / resolution, (extent[3] - y) / resolution];
    const visible = this.tasks.filter(({ bounds }) => intersects(extent, bounds));

    for (const { state, colour, badge } of this.looks) {
      pen.fillStyle = colour;
      const strength = state === "open" ? 0.2 : state === "idle" ? 0 : 1;
      for (const task of visible) {
        if (task.state !== state) continue;
        const [west, south, east, north] = task.bounds;
        const [width, height] = [(east - west) / resolution, (north - south) / resolution];
        const span = Math.max(width, height);
        if (task.isBatched && span < OUTLINED_FROM) {
          const [x, y] = pixel([(west + east) / 2, (south + north) / 2]);
          [pen.globalAlpha, pen.lineWidth] = [1, 1];
          pen.fillRect(x - DOT / 2, y - DOT / 2, DOT, DOT);
          pen.strokeRect(x - DOT / 2, y - DOT / 2, DOT, DOT);
          continue;
        }
        if (span < OUTLINED_FROM) {
          pen.globalAlpha = 0.8 * strength;
          pen.fillRect(...pixel([west, north]), width, height);
          continue;
        }
        const outline = figureOf(task.geometry);
        trace(pen, outline, pixel);
        pen.globalAlpha = (span < CLEAR_FROM ? 0.45 : 0.2) * strength;
        pen.fill("evenodd");
        pen.globalAlpha = 0.8;
        pen.lineWidth = span < CLEAR_FROM ? 1 : 2.5;
        pen.stroke();
        if (!badge || span < MARKED_FROM) continue;
        const [x, y] = pixel(middleOf(outline));
        const side = Math.min(22, 0.8 * span);
        pen.globalAlpha = 1;
        pen.drawImage(badge, x - side / 2, y - side / 2, side, side);
      }
    }
    return this.canvas;
  }
}

function trace(pen: CanvasRenderingContext2D, outline: Figure, pixel: (point: Point) => Point): void {
  pen.beginPath();
  for (const ring of outline.parts.flat()) {
    pen.moveTo(...pixel(ring[0]));
    for (const corner of ring) pen.lineTo(...pixel(corner));
    pen.closePath();
  }
}
