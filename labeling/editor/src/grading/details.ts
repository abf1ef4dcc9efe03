import { detailsOf, gradingOrder } from "../commands/grading";
import type { Doc } from "../document/document";
import { written } from "../document/numbers";
import { button, byId, element } from "../dom";
import type { Details } from "../hub/protocol";
import { gettext } from "../i18n";
import { Prefetcher } from "../maps/prefetching";
import { lastOf } from "../memoise";
import type { Workspace } from "../work/workspace";
import { isScattered } from "./framing";
import { PhotoDialog, photoOf } from "./photos";
import { answerTo } from "./wording";

function textOf(value: unknown): string {
  if (typeof value === "number") return written(Number.isInteger(value) ? value : +value.toPrecision(5));
  return typeof value === "string" ? value : value === null ? "–" : JSON.stringify(value);
}

/** Beside the imagery: the columns and ground photos of the thing on show or, with none, a list of all. */
export class DetailsPane {
  private readonly pane = byId("details");
  private readonly dialog = new PhotoDialog();
  private readonly prefetcher = new Prefetcher();

  constructor(
    private readonly hasMap: boolean,
    private readonly chosen: () => void,
  ) {}

  show(work: Workspace): void {
    const { selected, assignment, doc } = work;
    const has = (part: "columns" | "photos") => assignment.details.some((one) => one[part].length > 0);
    // Its size holds for the whole task, so that the map does not jump from one thing to the next.
    const isWanted = selected ? has("columns") || has("photos") : this.hasMap && isScattered(doc);
    this.pane.hidden = this.hasMap && !isWanted;
    byId("scene").classList.toggle("with-photos", has("photos"));
    if (!this.pane.hidden)
      this.render(work, selected ? detailsOf(work, selected) : null, selected ? null : doc);
  }

  enlarge(work: Workspace): void {
    this.dialog.open((work.selected && detailsOf(work, work.selected)?.photos) ?? [], 0);
  }

  prepare(details: readonly Details[]): void {
    this.prefetcher.want(details.flatMap(({ photos }) => photos));
  }

  private readonly render = lastOf((work: Workspace, details: Details | null, all: Doc | null): void => {
    this.pane.replaceChildren(...(all ? [this.list(work)] : details ? this.describe(details) : []));
    this.pane.scrollTop = 0;
  });

  private describe({ name, columns, photos }: Details): HTMLElement[] {
    const thumbs = photos.map((_, index) =>
      button("grade-photo", () => this.dialog.open(photos, index), photoOf(photos, index)),
    );
    const rows = columns.map(([column, value]) =>
      element("div", "", element("dt", "", column.replaceAll("_", " ")), element("dd", "", textOf(value))),
    );
    const parts = [
      ...(thumbs.length ? [element("div", "grade-photos", ...thumbs)] : []),
      ...(rows.length ? [element("dl", "grade-columns", ...rows)] : []),
    ];
    return [
      ...(this.hasMap ? [] : [element("h2", "", name)]),
      ...(parts.length ? parts : [element("p", "muted", gettext("No photo or data for this one."))]),
    ];
  }

  private list(work: Workspace): HTMLElement {
    const entries = gradingOrder(work).map((shape, index) => {
      const choose = () => {
        work.pick(shape.id);
        this.chosen();
      };
      const name = (!this.hasMap && detailsOf(work, shape)?.name) || String(index + 1);
      return button("button small", choose, `${name}: ${answerTo(work.config.recipe, shape)}`);
    });
    return element("div", "grade-list", ...entries);
  }
}
