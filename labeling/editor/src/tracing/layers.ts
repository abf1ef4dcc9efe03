import type Feature from "ol/Feature";
import VectorLayer from "ol/layer/Vector";
import VectorImageLayer from "ol/layer/VectorImage";
import VectorSource from "ol/source/Vector";
import type { Style } from "ol/style";

import { figureIn, type Doc, type Shape } from "../document/document";
import { figureOf, middleOf } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import type { Assignment, Recipe } from "../hub/protocol";
import { coachingMarks } from "../maps/coaching-marks";
import { figureFeature, pointsFeature, refill } from "../maps/features";
import { spotlight } from "../maps/spotlight";
import { shapeStyler, styles } from "../maps/styles";
import { lastOf } from "../memoise";
import type { Sketch } from "../tools/tool";
import type { Coaching } from "../work/coaching";
import { changesToSubmission } from "../work/comparison";
import type { Workspace } from "../work/workspace";

/** Everything that is drawn over the imagery, in layers by how often it changes. */
export class Layers {
  private readonly ground = new VectorSource();
  private readonly shapes = new VectorSource();
  private readonly marks = new VectorSource();
  private readonly sketch = new VectorSource({ useSpatialIndex: false });
  private readonly features = new Map<Shape, Feature>();
  private readonly styleOf: (shape: Shape) => Style[];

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

  drawDocument(work: Workspace): void {
    for (const layer of this.hideable) layer.setVisible(!work.hidden);
    this.drawSetting(work.assignment);
    this.drawShapes(work.visible, work.assignment);
    this.drawMarks(work, work.doc, work.assignment, work.coaching);
  }

  drawSketch({ selection, corner, hidden, drawing }: Workspace, sketch: Sketch): void {
    if (hidden && !drawing) return refill(this.sketch, []);
    const { figures = [], moving, corners, midpoints, turner, snapped } = sketch;
    const dots = (points: readonly Point[] | null | undefined, style: Style | Style[]) =>
      points?.length ? [pointsFeature(points, style)] : [];
    refill(this.sketch, [
      ...(moving ? [] : selection).map((shape) => figureFeature(figureIn(shape), styles.selected)),
      ...figures.map((figure) => figureFeature(figure, styles.sketch)),
      ...dots(midpoints, styles.midpoint),
      ...dots(corners, styles.corner),
      ...dots(turner && [turner], styles.turner),
      ...dots(corner && !moving ? [corner.at] : null, styles.chosenCorner),
      ...dots(snapped && [snapped], styles.snapped),
    ]);
  }

  private readonly drawSetting = lastOf(({ task, neighbours, late }: Assignment): void => {
    refill(this.ground, spotlight(figureOf(task.geometry)));
    this.features.clear();
    refill(this.shapes, [
      ...neighbours.map(({ geometry }) => figureFeature(figureOf(geometry), styles.neighbour)),
      ...late
        .flatMap(({ labels }) => labels)
        .map(({ geometry }) => figureFeature(figureOf(geometry), styles.late)),
    ]);
  });

  /** Shapes never change, so those that the last edit did not replace keep their features. */
  private readonly drawShapes = lastOf<[Doc, Assignment], void>((visible) => {
    const current = new Set(visible);
    const stale = [...this.features].filter(([shape]) => !current.has(shape));
    for (const [shape] of stale) this.features.delete(shape);
    this.shapes.removeFeatures(stale.map(([, feature]) => feature));

    const fresh = visible
      .filter((shape) => !this.features.has(shape))
      .map((shape) => [shape, figureFeature(figureIn(shape), this.styleOf(shape))] as const);
    for (const [shape, feature] of fresh) this.features.set(shape, feature);
    this.shapes.addFeatures(fresh.map(([, feature]) => feature));
  });

  private readonly drawMarks = lastOf<[Workspace, Doc, Assignment, Coaching | null], void>((work) => {
    const { added, changed, removed } = changesToSubmission(work);
    const middles = (shapes: readonly Shape[]) => shapes.map((shape) => middleOf(figureIn(shape)));
    refill(this.marks, [
      ...changed.map(({ before }) => figureFeature(figureIn(before), styles.original)),
      ...removed.map((shape) => figureFeature(figureIn(shape), styles.absent)),
      pointsFeature(middles(added), styles.added),
      pointsFeature(middles(changed.map(({ after }) => after)), styles.changed),
      pointsFeature(middles(removed), styles.removed),
      ...work.problems.map(({ at, blocks }) => pointsFeature([at], blocks ? styles.fault : styles.warning)),
      ...coachingMarks(work.coaching),
    ]);
  });
}
