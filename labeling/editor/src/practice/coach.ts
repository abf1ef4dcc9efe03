import type { Position } from "geojson";

import { offer } from "../actions/offer";
import { changing, figureIn, inTurn, isPending, type Doc } from "../document/document";
import { figureOf, type Geometry } from "../geometry/figure";
import { project } from "../geometry/mercator";
import { emptyAssignment, type WorkConfig } from "../hub/protocol";
import { gettext } from "../i18n";
import type { Coaching, Remark } from "../work/coaching";
import type { Ending } from "../work/endings";
import { Preferences } from "../work/preferences";
import type { Conductor, Screen } from "../work/screen";
import { Workspace } from "../work/workspace";
import { fits, remarksOn, remarksOnGrades } from "./feedback";

interface Step {
  text: string;
  target: Geometry;
  button: string;
  spots: Position[];
  /** The step is to reject the suggestion at `target`. Any other is to have a label there. */
  rejects?: boolean;
}

export interface PracticeConfig extends WorkConfig {
  mapUrl: string;
  lesson: {
    steps: Step[];
    last: string;
    task: Geometry;
    answer: Geometry[];
    grades?: string[];
    footprints: Geometry[];
    suggestions: Geometry[];
  };
}

const shapesAt = (doc: Doc, { target }: Step) =>
  doc.filter((shape) => fits(figureIn(shape), figureOf(target)));

const isDone = (doc: Doc, step: Step) =>
  shapesAt(doc, step).some(({ status }) => status === (step.rejects ? "rejected" : "label"));

/** Leads a newcomer through a practice task. Nothing is sent to the hub. */
export class Coach implements Conductor {
  private readonly work: Workspace;
  private readonly given: Doc;
  private coached: Doc | null = null;
  private step?: Step;
  /** What is missing is shown only once they have said that they are done. */
  private hasSubmitted = false;

  constructor(
    private readonly config: PracticeConfig,
    private readonly screen: Screen,
  ) {
    const { task, footprints, suggestions } = config.lesson;
    const class_name = config.recipe.classes[0].name;
    const assignment = {
      ...emptyAssignment(task),
      footprints: footprints.map((geometry, index) => ({ id: index + 1, geometry, attributes: {} })),
      suggestions: suggestions.map((geometry, index) => ({
        id: index + 1,
        geometry,
        class_name,
        confidence: 0.9 - 0.3 * index,
      })),
    };
    const hub = { trace: () => Promise.resolve({ outlines: [] }) };
    this.work = new Workspace(config, assignment, new Preferences(), hub, () => this.show());
    this.given = this.work.doc;
  }

  start(): void {
    this.show();
    this.screen.setBusy(false);
  }

  async finish(work: Workspace, ending: Ending): Promise<void> {
    const obstacle = ending.obstacle?.(work);
    if (obstacle) return this.screen.object(obstacle);
    [this.hasSubmitted, this.coached] = [true, null];
    work.pick(null);
    if (this.remarks().some(({ kind }) => kind !== "right")) return;
    const reply = await this.screen.prompt({
      text: gettext("All of it is right. You are ready for a real task."),
      yes: gettext("Start mapping"),
    });
    if (reply) location.replace(this.config.mapUrl);
  }

  private show(): void {
    const { work } = this;
    if (work.doc !== this.coached) {
      const [before, last] = [this.coached, this.step];
      this.coached = work.doc;
      this.step = this.hasSubmitted
        ? undefined
        : this.config.lesson.steps.find((step) => !isDone(work.doc, step));
      work.coaching = this.config.lesson.grades ? this.onGrades(before) : this.onTracing();
      // After the command in hand, which may select something itself.
      if (this.step && this.step !== last) queueMicrotask(() => this.present());
    }
    this.screen.show(work);
  }

  /** Selects the shape that the step is about, as it first was, whatever has been done to it since. */
  private present(): void {
    const { work, step } = this;
    const shape = step && shapesAt(this.given, step).find(isPending);
    if (!shape) return;
    if (!work.doc.includes(shape))
      work.perform(
        inTurn(
          changing([shape.id], () => shape),
          offer([shape]),
        ),
      );
    work.pick(shape.id);
  }

  private remarks(): Remark[] {
    const { answer, grades } = this.config.lesson;
    return grades ? remarksOnGrades(this.work.doc, grades) : remarksOn(this.work.doc, answer.map(figureOf));
  }

  private onTracing(): Coaching {
    const { step } = this;
    const { steps, last } = this.config.lesson;
    const remarks = this.remarks().filter(({ kind }) => kind !== "missed" || this.hasSubmitted);
    const has = (wanted: Remark["kind"]) => remarks.some(({ kind }) => kind === wanted);
    const advice = [
      has("off") &&
        gettext("The shape marked ~ should follow the dashed green line. Drag its corners, or undo it."),
      has("extra") && gettext("The shape marked × should not be there. Undo it, or delete it."),
      has("missed") && gettext("Something is missing where the ? is. Trace it, then submit again."),
    ].find(Boolean);
    const place = { number: (step ? steps.indexOf(step) : steps.length) + 1, total: steps.length + 1 };
    const lead = this.hasSubmitted
      ? gettext("That is it. Press Submit.")
      : `${gettext("Step %(number)s of %(total)s.", place)} ${step?.text ?? last}`;
    return {
      text: advice || lead,
      button: advice ? undefined : step?.button,
      spots: step?.spots.map(project) ?? [],
      remarks,
    };
  }

  /** Says at once whether the last answer was right. */
  private onGrades(before: Doc | null): Coaching {
    const { doc } = this.work;
    const { lesson, recipe } = this.config;
    const remarks = this.remarks();
    const index = before ? doc.findIndex((shape, at) => shape !== before[at] && !isPending(shape)) : -1;
    const right = lesson.grades?.[index];
    const grade = recipe.classes.find(({ name }) => name === right)?.title ?? right;
    const verdict = !grade
      ? ""
      : remarks[index].kind === "right"
        ? gettext("Right!")
        : gettext("That one was: %(grade)s.", { grade });
    const isRight = remarks.every(({ kind }) => kind === "right");
    const ending = isRight
      ? gettext("That is it. Press Submit.")
      : gettext("Choose each one marked × and grade it again.");
    return { text: `${verdict} ${doc.some(isPending) ? lesson.last : ending}`.trim(), spots: [], remarks };
  }
}
