import { hiding, type Command } from "../commands/command";
import {
  accepting,
  beginGrading,
  detailsOf,
  gradeCommands,
  gradingOrder,
  inOrder,
  moving,
} from "../commands/grading";
import { figureIn, idsOf, isPending, startingDoc } from "../document/document";
import { byId, setText } from "../dom";
import type { Assignment, GradingConfig } from "../hub/protocol";
import { gettext } from "../i18n";
import { lastOf } from "../memoise";
import { connectLighting } from "../views/lighting";
import type { Slot, Stage } from "../views/stage";
import type { Workspace } from "../work/workspace";
import { DetailsPane } from "./details";
import { NumberField } from "./number-field";
import { listenForSwipes } from "./swiping";
import { Viewer } from "./viewer";
import { hintFor } from "./wording";

/** Photos are heavy, so only those of the next few things are fetched ahead. */
const PHOTOS_AHEAD = 6;

/** One thing at a time, with one key or tap for each answer. */
export class GradingStage implements Stage {
  readonly slots: readonly Slot[];
  private readonly viewer: Viewer | null;
  private readonly field: NumberField | null;
  private readonly details: DetailsPane;
  private readonly frame = byId("frame");
  private work: Workspace | null = null;
  private things = "";
  private next: Assignment | null = null;

  constructor(config: GradingConfig) {
    const { recipe, imagery } = config;
    const grades = gradeCommands(recipe);
    const swipes = recipe.classes.length === 2;
    const viewer = (this.viewer = imagery && new Viewer(config, imagery, swipes));
    this.field = recipe.number ? new NumberField(recipe.number) : null;
    this.details = new DetailsPane(viewer !== null, () => this.focus());
    if (viewer) connectLighting();
    if (viewer && swipes) this.connectSwipes(viewer, grades);
    const enlarging: Command = {
      label: gettext("Enlarge the photo"),
      keys: ["E"],
      run: (work) => this.details.enlarge(work),
    };
    const [grading, viewing] = [gettext("Grade"), gettext("The view")];
    this.slots = [
      {
        topic: grading,
        parent: byId("grade-buttons"),
        commands: grades,
        className: "button grade",
        unavailable: "disabled",
      },
      { topic: grading, commands: config.hasModel ? [accepting] : [] },
      {
        topic: gettext("Tools"),
        parent: byId("step-buttons"),
        commands: [...moving, ...(viewer && config.before ? [this.comparing(viewer)] : [])],
        className: "tool",
        unavailable: "disabled",
      },
      ...(viewer ? [this.viewing(viewer, viewing)] : []),
      { topic: viewing, commands: [enlarging] },
    ];
  }

  show(work: Workspace): void {
    // A task that is brought up to date before work begins may have other things in it.
    const things = String(idsOf(work.history.past[0] ?? work.doc));
    if (work !== this.work || things !== this.things) {
      [this.work, this.things] = [work, things];
      return beginGrading(work);
    }
    const done = work.doc.filter((shape) => !isPending(shape)).length;
    setText(byId("hint"), hintFor(work));
    setText(byId("tally"), gettext("%(done)s of %(total)s graded", { done, total: work.doc.length }));
    Object.assign(byId("progress"), { value: done, max: work.doc.length || 1 });
    this.field?.show(work);
    this.details.show(work);
    this.viewer?.show(work);
    this.fetchAhead(work, work.selected?.id, this.next);
  }

  focus(): void {
    if (this.field) this.field.focus();
    else byId(this.viewer ? "editor-map" : "details").focus({ preventScroll: true });
  }

  prepare(assignment: Assignment): void {
    this.next = assignment;
    if (this.work) this.fetchAhead(this.work, this.work.selected?.id, assignment);
  }

  reconnected(): void {
    this.viewer?.reconnected();
  }

  /** From the thing on show onwards, and on into the next task. */
  private readonly fetchAhead = lastOf((work: Workspace, id: string | undefined, next: Assignment | null) => {
    const order = gradingOrder(work);
    const now = id ? order.slice(idsOf(order).indexOf(id)) : [];
    const later = next ? inOrder(startingDoc(next, ""), work.config.recipe.cells) : [];
    this.viewer?.prepare([...now, ...later].map(figureIn));
    const soon = [...now, ...later].slice(0, PHOTOS_AHEAD);
    this.details.prepare(
      soon.flatMap(
        (shape) => detailsOf(work, shape) ?? (next && detailsOf({ assignment: next }, shape)) ?? [],
      ),
    );
  });

  private viewing(viewer: Viewer, topic: string): Slot {
    const commands: Command[] = [
      { label: gettext("Zoom in"), keys: ["+", "="], name: "plus", run: () => viewer.zoomBy(1) },
      { label: gettext("Zoom out"), keys: ["-"], name: "minus", run: () => viewer.zoomBy(-1) },
      hiding(gettext("Hide")),
    ];
    return { topic, parent: byId("view-buttons"), commands, className: "map-button" };
  }

  /** Lays the two maps over each other, with a slider to wipe from one to the other. */
  private comparing(viewer: Viewer): Command {
    const slider = byId<HTMLInputElement>("wipe");
    slider.addEventListener("input", () => this.frame.style.setProperty("--wipe", `${slider.value}%`));
    const isOn = () => this.frame.classList.contains("wiping");
    const run = (work: Workspace) => {
      slider.hidden = !this.frame.classList.toggle("wiping");
      viewer.fit(work);
      work.changed();
    };
    return { label: gettext("Swipe"), name: "wipe", keys: ["S"], pressed: isOn, run };
  }

  private connectSwipes(viewer: Viewer, grades: readonly Command[]): void {
    const buttons = byId("grade-buttons").children as HTMLCollectionOf<HTMLButtonElement>;
    const leaning = (side: 0 | 1 | null) =>
      setText(
        byId("leaning"),
        side === null || !this.work?.selected || viewer.isZoomedIn ? "" : grades[side].label,
      );
    listenForSwipes(byId("panes"), leaning, (side) => viewer.isZoomedIn || buttons[side].click());
  }
}
