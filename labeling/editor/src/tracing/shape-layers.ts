import type Feature from "ol/Feature";
import VectorImageLayer from "ol/layer/VectorImage";
import VectorSource from "ol/source/Vector";
import type { Style } from "ol/style";

import { figureIn, type Doc, type Shape } from "../document/document";
import { figureFeature, refill } from "../maps/features";

const MOST_RECENT = 40;

/** The document's shapes as two cached pictures, which panning only moves. Drawing one more repaints the smaller. */
export class ShapeLayers {
  private readonly settled = new VectorSource();
  private readonly recent = new VectorSource();
  private readonly features = new Map<Shape, Feature>();

  readonly all = [this.settled, this.recent].map(
    (source) => new VectorImageLayer({ source, imageRatio: 1.5 }),
  );

  constructor(private readonly styleOf: (shape: Shape) => Style[]) {}

  /** Starts again, with these under the shapes. */
  reset(backdrop: Feature[]): void {
    this.features.clear();
    refill(this.settled, backdrop);
    refill(this.recent, []);
  }

  /** Shapes never change, so those that the last edit did not replace keep their features. */
  show(shapes: Doc): void {
    const { settled, recent, features } = this;
    const current = new Set(shapes);
    const stale = [...features].filter(([shape]) => !current.has(shape));
    for (const [shape] of stale) features.delete(shape);
    for (const source of [settled, recent]) {
      source.removeFeatures(
        stale.map(([, feature]) => feature).filter((feature) => source.hasFeature(feature)),
      );
    }

    const fresh = shapes
      .filter((shape) => !features.has(shape))
      .map((shape) => [shape, figureFeature(figureIn(shape), this.styleOf(shape))] as const);
    for (const [shape, feature] of fresh) features.set(shape, feature);
    const unsettled = [...recent.getFeatures(), ...fresh.map(([, feature]) => feature)];
    const settles = unsettled.length > MOST_RECENT || fresh.length === shapes.length;
    if (settles) settled.addFeatures(unsettled);
    refill(recent, settles ? [] : unsettled);
  }
}
