import { reshape } from "../actions/reshape";
import { pivotOf, turned } from "../actions/transform";
import { figureIn, idsOf, isEditable, type Shape } from "../document/document";
import { shapeAt } from "../document/picking";
import { withCornerAfter, withCornerMoved, withWallPushed, type Corner } from "../geometry/corners";
import { moved, pointsIn, type Figure } from "../geometry/figure";
import { bearing, distance, minus, nearest, plus, type Point } from "../geometry/plane";
import { boxDrag, toggleAt } from "./box";
import { handlesOf, turnerOf, wallAt, type Handle } from "./handles";
import type { Bench, Drag, Pointer, Sketch, Tool } from "./tool";

type Follow = (to: Pointer) => { change: (figure: Figure) => Figure; snapped?: Point | null };

/** Picks shapes, then moves or turns them, or moves one's corners and walls. Only the selection drags, so panning is safe. */
export class SelectTool implements Tool {
  readonly placed = [];
  readonly hint = null;

  constructor(private readonly bench: Bench) {}

  sketch(pointer: Pointer | null, reach: number): Sketch {
    const handles = this.handles(reach);
    const places = (kind: Handle["kind"]) => handles.filter((one) => one.kind === kind).map(({ at }) => at);
    const cursor = pointer ? this.cursorAt(pointer) : "grab";
    return { corners: places("corner"), midpoints: places("midpoint"), turner: this.turner(reach), cursor };
  }

  click(pointer: Pointer): void {
    if (pointer.shift) return toggleAt(this.bench, pointer);
    const handle = this.handleAt(pointer);
    const shape = handle ? this.bench.selected : shapeAt(this.bench.visible, pointer.at, pointer.reach / 2);
    this.bench.select(shape ? [shape.id] : [], handle?.kind === "corner" ? handle.corner : undefined);
  }

  grab(pointer: Pointer): Drag | null {
    const { bench } = this;
    if (pointer.shift)
      return boxDrag(bench, pointer, (shapes) => bench.select(idsOf([...bench.selection, ...shapes])));
    const follow = this.reshaping(pointer) ?? this.turning(pointer) ?? this.moving(pointer);
    const shapes = this.editable;
    return (
      follow && {
        sketch(to) {
          const { change, snapped } = follow(to);
          return {
            figures: shapes.map((shape) => change(figureIn(shape))),
            moving: true,
            snapped,
            cursor: "move",
          };
        },
        drop: (to) => bench.perform(reshape(idsOf(shapes), follow(to).change)),
      }
    );
  }

  private reshaping(pointer: Pointer): Follow | null {
    const handle = this.handleAt(pointer);
    const corner = handle?.corner ?? this.wallAt(pointer);
    if (!corner) return null;
    const place = !handle ? withWallPushed : handle.kind === "corner" ? withCornerMoved : withCornerAfter;
    return (to) => {
      const snapped = this.bench.snap(to, idsOf(this.editable));
      return { change: (figure) => place(figure, corner, snapped ?? to.at), snapped };
    };
  }

  private turning({ at, reach }: Pointer): Follow | null {
    const turner = this.turner(reach);
    if (!turner || distance(turner, at) > reach) return null;
    const pivot = pivotOf(this.editable);
    return (to) => ({
      change: (figure) => turned(figure, pivot, bearing([pivot, to.at]) - bearing([pivot, at])),
    });
  }

  /** The corner nearest the hand snaps, but only once the shape has left its place, or it could never be nudged. */
  private moving({ at, reach }: Pointer): Follow | null {
    const held = shapeAt(this.editable, at, reach / 2);
    const lead = held && nearest(pointsIn(figureIn(held)), (corner) => corner, at, Infinity);
    if (!lead) return null;
    return (to) => {
      const free = plus(lead, minus(to.at, at));
      const snapped =
        distance(to.at, at) > reach ? this.bench.snap({ ...to, at: free }, idsOf(this.editable)) : null;
      return { change: (figure) => moved(figure, minus(snapped ?? free, lead)), snapped };
    };
  }

  private get editable(): Shape[] {
    return this.bench.selection.filter(isEditable);
  }

  private handles(reach: number): Handle[] {
    const shape = this.bench.selected;
    return shape && isEditable(shape) ? handlesOf(shape, reach) : [];
  }

  private turner(reach: number): Point | undefined {
    const shapes = this.editable;
    return shapes.length && !figureIn(shapes[0]).isLine ? turnerOf(shapes, reach) : undefined;
  }

  private handleAt({ at, reach }: Pointer): Handle | null {
    return nearest(this.handles(reach), (handle) => handle.at, at, reach);
  }

  private wallAt({ at, reach }: Pointer): Corner | null {
    const shape = this.bench.selected;
    return shape && isEditable(shape) ? wallAt(shape, at, reach) : null;
  }

  private cursorAt(pointer: Pointer): Sketch["cursor"] {
    if (pointer.shift || this.handleAt(pointer) || this.wallAt(pointer)) return "crosshair";
    if (this.grab(pointer)) return "move";
    return shapeAt(this.bench.visible, pointer.at, pointer.reach / 2) ? "pointer" : "grab";
  }
}
