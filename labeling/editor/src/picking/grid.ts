import type { Extent } from "ol/extent";
import type { MultiPolygon } from "ol/geom";
import ImageLayer from "ol/layer/Image";
import ImageCanvas from "ol/source/ImageCanvas";

import { outline, WORLD } from "./outlines";

/** The tasks that an area would make: the map tiles of one zoom, cut at the edge of the ground. */
export interface Plan {
  readonly zoom: number;
  readonly ground: object;
  readonly test: object | null;
}

/** Lines any closer, in pixels, would only hide the imagery. */
const CLOSEST = 8;
const LINE = "#ffd84d";

/** Only the lines in view are drawn, so it costs the same for any number of tasks. */
export class GridLayer extends ImageLayer<ImageCanvas> {
  show(plan: Plan | null): void {
    if (!plan) return this.setSource(null);
    const shapes = { ground: outline(plan.ground), test: plan.test && outline(plan.test) };
    const canvasFunction = (extent: Extent, resolution: number, ratio: number, [width, height]: number[]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const pen = new Pen(canvas.getContext("2d")!, extent, ratio, ratio / resolution);
      pen.paint(shapes.ground, shapes.test, WORLD / 2 ** plan.zoom);
      return canvas;
    };
    this.setSource(new ImageCanvas({ canvasFunction, ratio: 1.2 }));
  }
}

class Pen {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly extent: Extent,
    private readonly ratio: number,
    private readonly scale: number,
  ) {}

  paint(ground: MultiPolygon, test: MultiPolygon | null, side: number): void {
    const [context, edge] = [this.context, this.path(ground)];
    this.stroke(edge, 2.5);
    context.clip(edge, "evenodd");
    if (test) {
      context.fillStyle = "rgba(86, 180, 233, 0.45)";
      context.fill(this.path(test), "evenodd");
    }
    const apart = (side * this.scale) / this.ratio;
    if (apart >= CLOSEST) return this.stroke(this.lines(side), Math.min(2, apart / 15));
    context.fillStyle = "rgba(255, 216, 77, 0.25)";
    context.fill(edge, "evenodd");
  }

  private pixel([x, y]: number[]): [number, number] {
    return [(x - this.extent[0]) * this.scale, (this.extent[3] - y) * this.scale];
  }

  private path(shape: MultiPolygon): Path2D {
    const path = new Path2D();
    for (const ring of shape.getCoordinates().flat()) {
      // The copy of the world that is in view, which matters at the antimeridian.
      const turn = WORLD * Math.round(((this.extent[0] + this.extent[2]) / 2 - ring[0][0]) / WORLD);
      ring.forEach(([x, y], index) => path[index ? "lineTo" : "moveTo"](...this.pixel([x + turn, y])));
      path.closePath();
    }
    return path;
  }

  private lines(side: number): Path2D {
    const [path, [west, south, east, north]] = [new Path2D(), this.extent];
    for (let x = Math.ceil(west / side) * side; x < east; x += side) {
      path.moveTo(...this.pixel([x, south]));
      path.lineTo(...this.pixel([x, north]));
    }
    for (let y = Math.ceil(south / side) * side; y < north; y += side) {
      path.moveTo(...this.pixel([west, y]));
      path.lineTo(...this.pixel([east, y]));
    }
    return path;
  }

  private stroke(path: Path2D, width: number): void {
    const passes = { "rgba(0, 0, 0, 0.55)": 2 * width, [LINE]: width };
    for (const [strokeStyle, pixels] of Object.entries(passes)) {
      Object.assign(this.context, { strokeStyle, lineJoin: "round", lineWidth: pixels * this.ratio });
      this.context.stroke(path);
    }
  }
}
