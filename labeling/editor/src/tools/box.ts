import { accept } from "../actions/accept";
import { idsOf, withStatus, type Shape } from "../document/document";
import { shapeAt, shapesIn } from "../document/picking";
import { areaIn, boundsAround } from "../geometry/figure";
import { rectangleAcross } from "../geometry/rectangle";
import { gettext } from "../i18n";
import type { Bench, Drag, Pointer, Sketch, Tool } from "./tool";

export function boxDrag(bench: Bench, from: Pointer, take: (shapes: Shape[]) => void): Drag {
  return {
    sketch: ({ at }) => ({ figures: [areaIn(rectangleAcross(from.at, at, 0))], cursor: "crosshair" }),
    drop: ({ at }) => take(shapesIn(bench.visible, boundsAround([from.at, at]))),
  };
}

/** Adds the shape under the pointer to the selection, or takes it out. */
export function toggleAt(bench: Bench, { at, reach }: Pointer): void {
  const shape = shapeAt(bench.visible, at, reach / 2);
  if (!shape) return;
  const others = bench.selection.filter((one) => one !== shape);
  bench.select(idsOf(others.length < bench.selection.length ? others : [...others, shape]));
}

/** Selects several shapes where there is no Shift key. */
export class BoxTool implements Tool {
  readonly placed = [];
  readonly isPassing = true;
  readonly hint: string = gettext("Drag a box around some shapes, or click each one.");

  constructor(protected readonly bench: Bench) {}

  sketch(): Sketch {
    return { cursor: "crosshair" };
  }

  click(pointer: Pointer): void {
    toggleAt(this.bench, pointer);
  }

  grab(pointer: Pointer): Drag {
    return boxDrag(this.bench, pointer, (shapes) => {
      this.take(shapes);
      this.bench.putDown();
    });
  }

  protected take(shapes: Shape[]): void {
    this.bench.select(idsOf(shapes));
  }
}

export class AcceptBoxTool extends BoxTool {
  override readonly hint = gettext("Drag a box around the suggestions to accept.");

  override click(): void {}

  protected override take(shapes: Shape[]): void {
    this.bench.perform(accept(idsOf(withStatus(shapes, "suggestion"))));
    this.bench.select([]);
  }
}
