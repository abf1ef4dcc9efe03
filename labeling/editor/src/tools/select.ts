import { reshape } from "../actions/reshape";
import { shapeOutline, type Shape } from "../document/document";
import { shapeAt } from "../document/picking";
import { cornersOf, withCornerAfter, withCornerMoved, type Corner } from "../geometry/corners";
import { contains, mapRings, type Outline } from "../geometry/outline";
import { distance, midpoint, minus, nearest, plus, type Point } from "../geometry/plane";
import type { Bench, Drag, Pointer, Sketch, Tool } from "./tool";

/** A corner to move, or the middle of the wall after it, to pull a new corner from. */
interface Handle {
  readonly kind: "corner" | "midpoint";
  readonly corner: Corner;
  readonly at: Point;
}

function handlesOf(shape: Shape, reach: number): Handle[] {
  return cornersOf(shapeOutline(shape)).flatMap((corner): Handle[] => {
    const own: Handle = { kind: "corner", corner, at: corner.at };
    const hasRoom = distance(corner.at, corner.next) > 3.5 * reach;
    return hasRoom ? [own, { kind: "midpoint", corner, at: midpoint(corner.at, corner.next) }] : [own];
  });
}

/** Picks a shape, then moves it or its corners. Only the selected shape drags, so that panning is safe. */
export class SelectTool implements Tool {
  readonly placed = [];
  readonly hint = null;

  constructor(private readonly bench: Bench) {}

  sketch(pointer: Pointer | null, reach: number): Sketch {
    const handles = this.editable ? handlesOf(this.editable, reach) : [];
    const places = (kind: Handle["kind"]) => handles.filter((one) => one.kind === kind).map(({ at }) => at);
    const cursor = pointer ? this.cursorAt(pointer) : "grab";
    return { corners: places("corner"), midpoints: places("midpoint"), cursor };
  }

  click(pointer: Pointer): void {
    const shape = this.editable;
    const handle = this.handleAt(pointer);
    if (shape && handle) this.bench.select(shape.id, handle.kind === "corner" ? handle.corner : undefined);
    else this.bench.select(shapeAt(this.bench.doc, pointer.at, pointer.reach / 2)?.id ?? null);
  }

  grab(pointer: Pointer): Drag | null {
    const shape = this.editable;
    if (!shape) return null;
    const outline = shapeOutline(shape);
    const handle = this.handleAt(pointer);
    if (handle) {
      const place = handle.kind === "corner" ? withCornerMoved : withCornerAfter;
      return this.drag(shape, (to) => {
        const snapped = this.bench.snap(to, shape.id);
        return { outline: place(outline, handle.corner, snapped ?? to.at), snapped };
      });
    }
    if (!contains(outline, pointer.at)) return null;
    return this.drag(shape, (to) => {
      const shift = minus(to.at, pointer.at);
      return { outline: mapRings(outline, (ring) => ring.map((corner) => plus(corner, shift))) };
    });
  }

  private drag(shape: Shape, follow: (to: Pointer) => { outline: Outline; snapped?: Point | null }): Drag {
    return {
      sketch: (to) => ({ ...follow(to), cursor: "move" }),
      drop: (to) => this.bench.perform(reshape(shape.id, () => follow(to).outline)),
    };
  }

  private get editable(): Shape | null {
    return this.bench.selected?.status === "gone" ? null : this.bench.selected;
  }

  private handleAt({ at, reach }: Pointer): Handle | null {
    return this.editable && nearest(handlesOf(this.editable, reach), (handle) => handle.at, at, reach);
  }

  private cursorAt(pointer: Pointer): Sketch["cursor"] {
    if (this.handleAt(pointer)) return "crosshair";
    if (this.grab(pointer)) return "move";
    return shapeAt(this.bench.doc, pointer.at, pointer.reach / 2) ? "pointer" : "grab";
  }
}
