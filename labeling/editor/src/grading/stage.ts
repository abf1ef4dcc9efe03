import { hiding, type Command } from "../commands/command";
import { beginGrading, gradeCommands, gradingOrder, moving } from "../commands/grading";
import { figureIn, isPending, startingDoc, type Doc, type Shape } from "../document/document";
import { byId, setText } from "../dom";
import type { Assignment, WorkConfig } from "../hub/protocol";
import { gettext } from "../i18n";
import { connectLighting } from "../views/lighting";
import type { Slot, Stage } from "../views/stage";
import type { Workspace } from "../work/workspace";
import { listenForSwipes } from "./swiping";
import { Viewer } from "./viewer";

/** For a validator: what each voter, and anyone who was late, made of it. */
function othersOn({ assignment: { votes, late }, config }: Workspace, { from }: Shape): string {
  const grades = [...votes, ...late].map(({ labels }) => {
    const name = labels.find(({ footprint }) => footprint === from.footprint)?.class_name;
    return config.recipe.classes.find((one) => one.name === name)?.title ?? gettext("Can't tell");
  });
  return grades.length ? ` · ${gettext("Others said: %(grades)s", { grades: grades.join(", ") })}` : "";
}

function hintFor(work: Workspace): string {
  const { selected, config, doc } = work;
  if (work.coaching) return work.coaching.text;
  if (selected) {
    const place = { number: gradingOrder(work).indexOf(selected) + 1, total: doc.length };
    // Yes and no mean nothing without their question, which leads the instructions.
    const [question] = config.recipe.classes.length === 2 ? config.recipe.instructions.split("\n") : [""];
    return `${question} ${gettext("%(number)s of %(total)s", place)}${othersOn(work, selected)}`.trim();
  }
  return config.purpose === "map"
    ? gettext("Choose any to grade it again, or submit.")
    : gettext("Choose any to look at it again, or give your verdict.");
}

/** One thing at a time, with one key or tap for each answer. */
export class GradingStage implements Stage {
  readonly slots: readonly Slot[];
  private readonly viewer: Viewer;
  private readonly frame = byId("frame");
  private work: Workspace | null = null;
  private first: Doc | null = null;
  private next: Assignment | null = null;

  constructor(config: WorkConfig) {
    const grades = gradeCommands(config.recipe);
    const swipes = config.recipe.classes.length === 2;
    this.viewer = new Viewer(config, swipes);
    connectLighting();
    if (swipes) this.connectSwipes(grades);
    const viewing: Command[] = [
      { label: gettext("Zoom in"), keys: ["+", "="], name: "plus", run: () => this.viewer.zoomBy(1) },
      { label: gettext("Zoom out"), keys: ["-"], name: "minus", run: () => this.viewer.zoomBy(-1) },
      hiding(gettext("Hide")),
    ];
    this.slots = [
      {
        topic: gettext("Grade"),
        parent: byId("grade-buttons"),
        commands: grades,
        className: "button grade",
        unavailable: "disabled",
      },
      {
        topic: gettext("Tools"),
        parent: byId("step-buttons"),
        commands: [...moving, ...(config.before ? [this.comparing()] : [])],
        className: "tool",
        unavailable: "disabled",
      },
      {
        topic: gettext("The view"),
        parent: byId("view-buttons"),
        commands: viewing,
        className: "map-button",
      },
    ];
  }

  show(work: Workspace): void {
    // A task that is brought up to date before work begins may have other things in it.
    const first = work.history.past[0] ?? work.doc;
    if (work !== this.work || first !== this.first) {
      [this.work, this.first] = [work, first];
      beginGrading(work);
      return this.fetchAhead();
    }
    const done = work.doc.filter((shape) => !isPending(shape)).length;
    setText(byId("hint"), hintFor(work));
    setText(byId("tally"), gettext("%(done)s of %(total)s graded", { done, total: work.doc.length }));
    Object.assign(byId("progress"), { value: done, max: work.doc.length || 1 });
    this.viewer.show(work);
  }

  focus(): void {
    byId("editor-map").focus({ preventScroll: true });
  }

  prepare(assignment: Assignment): void {
    this.next = assignment;
    this.fetchAhead();
  }

  reconnected(): void {
    this.viewer.reconnected();
  }

  private fetchAhead(): void {
    const [now, later] = [
      this.work ? gradingOrder(this.work) : [],
      this.next ? startingDoc(this.next, "") : [],
    ];
    this.viewer.prepare([...now, ...later].map(figureIn));
  }

  /** Lays the two maps over each other, with a slider to wipe from one to the other. */
  private comparing(): Command {
    const slider = byId<HTMLInputElement>("wipe");
    slider.addEventListener("input", () => this.frame.style.setProperty("--wipe", `${slider.value}%`));
    const isOn = () => this.frame.classList.contains("wiping");
    const run = (work: Workspace) => {
      slider.hidden = !this.frame.classList.toggle("wiping");
      this.viewer.fit(work);
      work.changed();
    };
    return { label: gettext("Swipe"), name: "wipe", keys: ["S"], pressed: isOn, run };
  }

  private connectSwipes(grades: readonly Command[]): void {
    const buttons = byId("grade-buttons").children as HTMLCollectionOf<HTMLButtonElement>;
    const leaning = (side: 0 | 1 | null) =>
      setText(
        byId("leaning"),
        side === null || !this.work?.selected || this.viewer.isZoomedIn ? "" : grades[side].label,
      );
    listenForSwipes(byId("panes"), leaning, (side) => this.viewer.isZoomedIn || buttons[side].click());
  }
}
