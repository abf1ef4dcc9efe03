import { getCenter, getForViewAndSize, getHeight, getWidth, type Extent } from "ol/extent";
import type Feature from "ol/Feature";
import DragPan from "ol/interaction/DragPan";
import MouseWheelZoom from "ol/interaction/MouseWheelZoom";
import PinchZoom from "ol/interaction/PinchZoom";
import VectorLayer from "ol/layer/Vector";
import OlMap from "ol/Map";
import VectorSource from "ol/source/Vector";
import type { Style } from "ol/style";

import { figureIn, type Shape } from "../document/document";
import { shapeAt } from "../document/picking";
import { byId } from "../dom";
import { boundsOf, type Figure } from "../geometry/figure";
import type { GradingConfig, Imagery } from "../hub/protocol";
import { coachingMarks } from "../maps/coaching-marks";
import { figureFeature, refill } from "../maps/features";
import {
  creditControl,
  imageryExtent,
  imageryLayer,
  imageryView,
  jumpTo,
  retryTiles,
  type Framing,
} from "../maps/imagery";
import { pinMarks } from "../maps/pin-marks";
import { Prefetcher, tilesOver } from "../maps/prefetching";
import { publishExtent } from "../maps/published-extent";
import { spotlight } from "../maps/spotlight";
import { shapeStyler, styles } from "../maps/styles";
import type { Workspace } from "../work/workspace";
import { frameOf, frameOfAll, isGround } from "./framing";

/** In zoom levels past the imagery's own. Any closer, and a roof is a blur. */
const MOST_ENLARGED = 2;
const REACH_PX = 14;

/** The imagery before and after, as two maps with one view. */
export class Viewer {
  private readonly maps: { map: OlMap; imagery: Imagery }[];
  private readonly source = new VectorSource();
  private readonly prefetcher = new Prefetcher();
  private readonly styleOf: (shape: Shape) => Style[];
  private work: Workspace | null = null;
  private shown = "";
  private fitted = 0;

  /** With `swipes`, one finger answers, and so does not pan. */
  constructor(
    private readonly config: GradingConfig,
    private readonly imagery: Imagery,
    swipes: boolean,
  ) {
    const view = imageryView(imagery);
    const layers: [string, Imagery | null | undefined][] = [
      ["editor-map", imagery],
      ["before-map", config.before],
    ];
    this.styleOf = shapeStyler(config.recipe);
    this.maps = layers.flatMap(([id, imagery]) => {
      if (!imagery) return [];
      const pan: DragPan = new DragPan({
        condition: () => !swipes || !this.work?.selected || this.isZoomedIn || pan.getPointerCount() > 1,
      });
      const map = new OlMap({
        target: byId(id),
        view,
        layers: [
          imageryLayer(imagery),
          new VectorLayer({ source: this.source, updateWhileInteracting: true }),
        ],
        controls: [creditControl(imagery)],
        interactions: [pan, new PinchZoom(), new MouseWheelZoom()],
        moveTolerance: 4,
      });
      map.on("click", ({ coordinate: [x, y] }) => {
        const reach = REACH_PX * (view.getResolution() ?? 0);
        const shape = this.work && !this.work.selected && shapeAt(this.work.doc, [x, y], reach);
        if (shape) this.work?.pick(shape.id);
      });
      return { map, imagery };
    });
    publishExtent(this.maps[0].map);
    this.maps[0].map.on("change:size", () => this.work && this.fit(this.work));
  }

  /** One thing, or else the whole task with its grades. */
  show(work: Workspace): void {
    const { selected } = work;
    const features = selected
      ? this.marking(figureIn(selected))
      : [
          ...work.doc.map((shape) => figureFeature(figureIn(shape), this.styleOf(shape))),
          ...coachingMarks(work.coaching),
        ];
    refill(this.source, work.hidden ? [] : [...features, ...pinMarks(work)]);
    const shown = selected ? String(boundsOf(figureIn(selected))) : "";
    const isSame = work === this.work && shown === this.shown;
    [this.work, this.shown] = [work, shown];
    if (!isSame) this.fit(work);
  }

  fit(work: Workspace): void {
    for (const { map } of this.maps) map.updateSize();
    const wanted = work.selected
      ? this.viewOf(figureIn(work.selected))
      : this.viewAround(work.doc.length ? frameOfAll(work.doc) : imageryExtent(this.imagery));
    jumpTo(this.maps[0].map.getView(), wanted);
    this.fitted = wanted.resolution;
    for (const { map } of this.maps) map.renderSync();
  }

  /** Then a drag is for looking around, and is no answer. */
  get isZoomedIn(): boolean {
    return (this.maps[0].map.getView().getResolution() ?? 0) < 0.9 * this.fitted;
  }

  zoomBy(levels: number): void {
    this.maps[0].map.getView().adjustZoom(levels);
  }

  /** Fetches the tiles of these things, in this order. */
  prepare(figures: readonly Figure[]): void {
    this.prefetcher.want(
      figures.flatMap((figure) => {
        const { center, resolution } = this.viewOf(figure);
        const extent = getForViewAndSize(center, resolution, 0, this.size);
        return this.maps.flatMap(({ imagery }) => tilesOver(imagery, extent, resolution));
      }),
    );
  }

  reconnected(): void {
    for (const { map } of this.maps) retryTiles(map);
  }

  private marking(figure: Figure): Feature[] {
    return isGround(figure, this.config.recipe.cells)
      ? spotlight(figure)
      : [figureFeature(figure, styles.graded)];
  }

  private get size(): number[] {
    return this.maps[0].map.getSize() ?? [1, 1];
  }

  private viewOf(figure: Figure): Framing {
    return this.viewAround(frameOf(figure, this.config.recipe.cells));
  }

  private viewAround(extent: Extent): Framing {
    const [width, height] = this.size.map((side) => Math.max(1, side));
    const resolution = Math.max(
      getWidth(extent) / width,
      getHeight(extent) / height,
      this.maps[0].map.getView().getResolutionForZoom(this.imagery.maxZoom + MOST_ENLARGED),
    );
    return { center: getCenter(extent), resolution };
  }
}
