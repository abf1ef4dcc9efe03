import type BaseLayer from "ol/layer/Base";
import VectorLayer from "ol/layer/Vector";
import VectorSource from "ol/source/Vector";
import type { Style } from "ol/style";

import { figureIn, type Doc, type Shape } from "../document/document";
import { figureOf, middleOf, NOWHERE } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import type { Assignment, Pin, Recipe } from "../hub/protocol";
import { coachingMarks } from "../maps/coaching-marks";
import { figureFeature, pointsFeature, refill } from "../maps/features";
import { pinMarks } from "../maps/pin-marks";
import { spotlight } from "../maps/spotlight";
import { shapeStyler, styles } from "../maps/styles";
import { lastOf } from "../memoise";
import type { Sketch } from "../tools/tool";
import type { Coaching } from "../work/coaching";
import { changesToSubmission } from "../work/comparison";
import type { Workspace } from "../work/workspace";
import { ShapeLayers } from "./shape-layers";

/** Everything that is drawn over the imagery, in layers by how often it changes. */
export class Layers {
  private readonly ground = new VectorSource();
  private readonly marks = new VectorSource();
  private readonly sketch = new VectorSource({ useSpatialIndex: false });
  private readonly shapes: ShapeLayers;
  private readonly hideable: readonly BaseLayer[];
  readonly all: readonly BaseLayer[];

  constructor(recipe: Recipe) {
    this.shapes = new ShapeLayers(shapeStyler(recipe));
    this.hideable = [...this.shapes.all, new VectorLayer({ source: this.marks, zIndex: 1 })];
    this.all = [
      new VectorLayer({ source: this.ground, updateWhileInteracting: true, updateWhileAnimating: true }),
      ...this.hideable,
      new VectorLayer({ source: this.sketch }),
    ];
  }

  drawDocument(work: Workspace): void {
    for (const layer of this.hideable) layer.setVisible(!work.hidden);
    this.drawSetting(work.assignment);
    this.drawShapes(work.visible, work.assignment);
    this.drawMarks(work, work.doc, work.assignment, work.coaching, work.pins);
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

  private readonly drawSetting = lastOf(({ task, neighbours, late, votes }: Assignment): void => {
    refill(this.ground, spotlight(figureOf(task.geometry)));
    this.shapes.reset([
      ...neighbours.map(({ geometry }) => figureFeature(figureOf(geometry), styles.neighbour)),
      ...[...late, ...votes]
        .flatMap(({ labels }) => labels)
        .map(({ geometry }) => figureFeature(figureOf(geometry ?? NOWHERE), styles.late)),
    ]);
  });

  private readonly drawShapes = lastOf<[Doc, Assignment], void>((visible) => this.shapes.show(visible));

  private readonly drawMarks = lastOf<[Workspace, Doc, Assignment, Coaching | null, readonly Pin[]], void>(
    (work) => {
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
        ...pinMarks(work),
      ]);
    },
  );
}
