import type Feature from "ol/Feature";
import VectorLayer from "ol/layer/Vector";
import VectorImageLayer from "ol/layer/VectorImage";
import VectorSource from "ol/source/Vector";
import type { Style } from "ol/style";

import { problemsIn } from "../checks/all";
import { shapeOutline, type Doc, type Shape } from "../document/document";
import { boundsOf, middleOf, outlineOf, type Outline } from "../geometry/outline";
import type { Point, Ring } from "../geometry/plane";
import type { Recipe } from "../hub/protocol";
import type { Sketch } from "../tools/tool";
import { changesToSubmission } from "../work/comparison";
import type { Workspace } from "../work/workspace";
import { outlineFeature, pathFeature, pointsFeature } from "./features";
import { shapeStyler, styles } from "./styles";

function everythingBut(task: Outline): Outline {
  const [west, south, east, north] = boundsOf(task);
  const margin = 1000 * (east - west + north - south);
  const [left, bottom, right, top] = [west - margin, south - margin, east + margin, north + margin];
  const surround: Ring = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  return [
    [surround, ...task.map(([outer]) => outer)],
    ...task.flatMap(([, ...holes]) => holes.map((hole) => [hole])),
  ];
}

function refill(source: VectorSource, features: Feature[]): void {
  source.clear(true);
  source.addFeatures(features);
}

/** Everything that is drawn over the imagery, in layers by how often it changes. */
export class Layers {
  private readonly ground = new VectorSource();
  private readonly shapes = new VectorSource();
  private readonly marks = new VectorSource();
  private readonly sketch = new VectorSource({ useSpatialIndex: false });
  private readonly features = new Map<Shape, Feature>();
  private readonly styleOf: (shape: Shape) => Style[];
  private drawn: Doc | null = null;

  private readonly hideable = [
    // Panning moves one cached picture of the shapes, however many there are.
    new VectorImageLayer({ source: this.shapes, imageRatio: 1.5 }),
    new VectorLayer({ source: this.marks, zIndex: 1 }),
  ];

  readonly all = [
    new VectorLayer({ source: this.ground, updateWhileInteracting: true, updateWhileAnimating: true }),
    ...this.hideable,
    new VectorLayer({ source: this.sketch }),
  ];

  constructor(recipe: Recipe) {
    this.styleOf = shapeStyler(recipe);
  }

  open({ task, assignment }: Workspace): void {
    refill(this.ground, [
      outlineFeature(everythingBut(task), styles.outside),
      outlineFeature(task, styles.border),
    ]);
    this.features.clear();
    refill(
      this.shapes,
      assignment.neighbours.map(({ geometry }) => outlineFeature(outlineOf(geometry), styles.neighbour)),
    );
  }

  drawDocument(work: Workspace): void {
    for (const layer of this.hideable) layer.setVisible(!work.hidden);
    if (work.doc === this.drawn) return;
    this.drawn = work.doc;
    this.syncShapes(work.doc);

    const { added, changed, removed } = changesToSubmission(work);
    const middles = (shapes: readonly Shape[]) => shapes.map((shape) => middleOf(shapeOutline(shape)));
    refill(this.marks, [
      ...changed.map(({ before }) => outlineFeature(shapeOutline(before), styles.original)),
      ...removed.map((shape) => outlineFeature(shapeOutline(shape), styles.absent)),
      pointsFeature(middles(added), styles.added),
      pointsFeature(middles(changed.map(({ after }) => after)), styles.changed),
      pointsFeature(middles(removed), styles.removed),
      ...problemsIn(work.doc).map(({ at }) => pointsFeature([at], styles.problem)),
    ]);
  }

  drawSketch({ selected, corner, hidden, drawing }: Workspace, sketch: Sketch): void {
    if (hidden && !drawing) return refill(this.sketch, []);
    const { outline, path, corners, midpoints, snapped } = sketch;
    const dots = (points: readonly Point[] | null | undefined, style: Style) =>
      points && pointsFeature(points, style);
    const features = [
      selected && !outline && outlineFeature(shapeOutline(selected), styles.selected),
      outline && outlineFeature(outline, styles.sketch),
      path && pathFeature(path, styles.sketch),
      dots(midpoints, styles.midpoint),
      dots(corners, styles.corner),
      dots(corner && !outline ? [corner.at] : null, styles.chosenCorner),
      dots(snapped && [snapped], styles.snapped),
    ];
    refill(
      this.sketch,
      features.filter((feature) => !!feature),
    );
  }

  /** Shapes never change, so those that the last edit did not replace keep their features. */
  private syncShapes(doc: Doc): void {
    const current = new Set(doc);
    const stale = [...this.features].filter(([shape]) => !current.has(shape));
    for (const [shape] of stale) this.features.delete(shape);
    this.shapes.removeFeatures(stale.map(([, feature]) => feature));

    const fresh = doc
      .filter((shape) => !this.features.has(shape))
      .map((shape) => [shape, outlineFeature(shapeOutline(shape), this.styleOf(shape))] as const);
    for (const [shape, feature] of fresh) this.features.set(shape, feature);
    this.shapes.addFeatures(fresh.map(([, feature]) => feature));
  }
}
