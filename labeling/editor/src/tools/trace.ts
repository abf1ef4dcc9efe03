import { trace } from "../actions/trace";
import { figureIn, type Shape } from "../document/document";
import { unproject } from "../geometry/mercator";
import { contains, type Geometry } from "../geometry/figure";
import type { Point } from "../geometry/plane";
import type { Click, Suggestion } from "../hub/protocol";
import { hubFailure, Refusal } from "../hub/requests";
import { gettext } from "../i18n";
import type { Bench, Pointer, Sketch, Tool } from "./tool";

const RETRY_MS = 400;

interface Tracing {
  readonly clicks: readonly Click[];
  readonly outlines: readonly Suggestion[];
}

/** Kept by geometry, so that undo brings back the clicks too, and an edit by hand ends the tracing. */
const tracings = new WeakMap<Geometry, Tracing>();

export const tracingOf = (shape: Shape | null): Tracing | undefined =>
  shape ? tracings.get(shape.geometry) : undefined;

/** Puts the next of the model's outlines in place of the selected one. */
export function nextOutline(bench: Bench): void {
  const shape = bench.selected;
  const outlines = tracingOf(shape)?.outlines;
  if (!shape || !outlines) return;
  const index = outlines.findIndex(({ geometry }) => geometry === shape.geometry);
  bench.perform(trace(shape.id, outlines[(index + 1) % outlines.length], shape.className));
}

/** One click on a roof asks the hub for its outline. */
export class TraceTool implements Tool {
  readonly placed = [];
  /** Whether the next click adds a part to the selected outline, or takes one away. */
  amending = false;

  private unanswered: readonly Point[] = [];
  /** Clicks are answered in turn, so that each outline keeps clear of those before it. */
  private turn = Promise.resolve();
  private notice: string | null = null;

  constructor(private readonly bench: Bench) {
    // Asking with no clicks has the hub get ready while the mapper reaches for the first roof.
    bench.trace([]).catch((error: unknown) => isGettingReady(error) || this.explain(error));
  }

  get hint(): string {
    if (this.notice) return this.notice;
    if (!tracingOf(this.bench.selected))
      return gettext("Click the middle of a roof, and the model outlines it.");
    return this.amending
      ? gettext("Click outside the outline to add that part, or inside it to remove that part.")
      : gettext("Click the next roof. If this one is wrong, try another outline, or add or remove a part.");
  }

  sketch(): Sketch {
    return { corners: this.unanswered, cursor: this.unanswered.length ? "progress" : "crosshair" };
  }

  click({ at, shift }: Pointer): void {
    const amends = this.amending || shift === true;
    [this.amending, this.notice] = [false, null];
    this.unanswered = [...this.unanswered, at];
    this.turn = this.turn
      .then(() => this.answer(at, amends))
      .catch((error: unknown) => this.explain(error))
      .finally(() => {
        this.unanswered = this.unanswered.slice(1);
        this.bench.changed();
      });
  }

  private async answer(at: Point, amends: boolean): Promise<void> {
    if (this.bench.tool !== this) return;
    const { doc, selected } = this.bench;
    const earlier = amends ? tracingOf(selected) : undefined;
    const amended = earlier ? selected : null;
    const isAt = (shape: Shape) => contains(figureIn(shape), at);
    const mapped = doc.find((shape) => ["label", "footprint"].includes(shape.status) && isAt(shape));
    if (mapped && !amended) return this.bench.select([mapped.id]);

    const clicks = [...(earlier?.clicks ?? []), { at: unproject(at), inside: !(amended && isAt(amended)) }];
    const outlines = await this.askUntilReady(clicks, amended?.id);
    // The mapper may have taken another tool, or changed the shape, while the hub was thinking.
    if (this.bench.tool !== this || (amended && !this.bench.doc.includes(amended))) return;
    this.notice = outlines.length
      ? null
      : gettext("The model finds nothing there. Click nearer the middle of the roof, or draw it yourself.");
    if (!outlines.length) return;
    for (const { geometry } of outlines) tracings.set(geometry, { clicks, outlines });
    const id = amended?.id ?? `traced-${outlines[0].id}`;
    this.bench.perform(trace(id, outlines[0], amended?.className ?? this.bench.className));
    this.bench.select([id]);
  }

  private async askUntilReady(clicks: readonly Click[], except?: string): Promise<Suggestion[]> {
    while (this.bench.tool === this) {
      try {
        return await this.bench.trace(clicks, except);
      } catch (error) {
        if (!isGettingReady(error)) throw error;
        this.explain(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    return [];
  }

  private explain(error: unknown): void {
    this.notice = hubFailure(error).message;
    this.bench.changed();
  }
}

const isGettingReady = (error: unknown) => error instanceof Refusal && error.code === "getting_ready";
