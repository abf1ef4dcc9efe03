import { withStatus } from "../document/document";
import { HubClient, Refusal, Unreachable } from "../hub/client";
import type { Assignment, EditorConfig } from "../hub/protocol";
import { strings } from "../strings";
import { Drafts, type Draft } from "./drafts";
import type { Ending, Obstacle, Question } from "./endings";
import { Upkeep } from "./upkeep";
import { Workspace } from "./workspace";

export interface Vacancy {
  readonly title: string;
  readonly detail: string;
  readonly retryLabel: string;
  retry(): void;
}

/** What the flow needs of the page. */
export interface Screen {
  show(work: Workspace): void;
  showVacancy(vacancy: Vacancy): void;
  setBusy(busy: boolean): void;
  announce(message: string): void;
  object(obstacle: Obstacle): void;
  ask(question: Question): Promise<boolean>;
}

/** Takes a person from one task to the next: claim, work, hand in, claim. */
export class Flow {
  private readonly hub: HubClient;
  private readonly drafts: Drafts;
  private current: { work: Workspace; upkeep: Upkeep } | null = null;
  /** Kept until the hub answers, so that pressing the button again repeats the very same request. */
  private unanswered: { ending: Ending; doc: Workspace["doc"]; comment: string; body: object } | null = null;

  constructor(
    private readonly config: EditorConfig,
    private readonly screen: Screen,
  ) {
    this.hub = new HubClient(config);
    this.drafts = new Drafts(config);
  }

  async start(): Promise<void> {
    const { task } = this.config;
    const drafts = this.drafts.all().filter(({ assignment }) => task === null || task === assignment.task.id);
    await this.load(task, drafts);
  }

  async finish(work: Workspace, ending: Ending): Promise<void> {
    const obstacle = ending.obstacle?.(work);
    if (obstacle) return this.screen.object(obstacle);
    const question = ending.question?.(work);
    if (question && !(await this.screen.ask(question))) return;

    this.screen.setBusy(true);
    const failure = await this.handIn(work, ending);
    if (!failure) {
      this.close();
      await this.load(null);
    }
    this.screen.setBusy(false);
    if (failure) this.screen.object(failure);
  }

  async giveBack(work: Workspace): Promise<void> {
    if (work.edited && !(await this.screen.ask(strings.questions.giveBack))) return;
    this.screen.setBusy(true);
    this.close();
    // A lease that cannot be released runs out by itself.
    await this.hub.release(work.assignment.lease).catch(() => undefined);
    location.replace(this.config.projectUrl);
  }

  /** Asks the hub about the draft's lease first, since on a shared computer it may be someone else's. */
  private async resume(draft: Draft): Promise<boolean> {
    const work = this.workspaceFor(draft.assignment);
    work.perform(() => draft.doc);
    [work.comment, work.seconds] = [draft.comment, draft.seconds];
    try {
      work.receive((await this.hub.renew(draft.assignment.lease)).suggestions);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The hub keeps a mapper's late work, but takes no late verdict.
      work.leaseLost = error.code === "lease_lost" && this.config.purpose === "map";
      if (!work.leaseLost) {
        if (error.isLeaseOver) this.drafts.drop(draft.assignment.lease);
        return false;
      }
    }
    this.open(work);
    this.screen.announce(strings.draftRestored);
    return true;
  }

  /** Opens the first draft that is still good, or else the named task or the next one. */
  private async load(task: number | null, drafts: readonly Draft[] = []): Promise<void> {
    // Once a named task is dealt with, a reload must not ask for it again.
    if (task === null) history.replaceState(null, "", location.pathname);
    try {
      for (const draft of drafts) if (await this.resume(draft)) return;
      this.open(this.workspaceFor(await this.hub.claim(task)));
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Unreachable)) throw error;
      this.screen.showVacancy(this.vacancyFor(error));
    }
  }

  private vacancyFor(error: Refusal | Unreachable): Vacancy {
    const code = error instanceof Refusal ? error.code : undefined;
    const again = { detail: error.message, retryLabel: strings.tryAgain, retry: () => location.reload() };
    if (code === "task_unavailable") {
      const retry = () => void this.load(null);
      return { ...again, title: strings.taskUnavailable, retryLabel: strings.anotherTask, retry };
    }
    return {
      ...again,
      title: code === "nothing_to_do" ? strings.nothingToDo[this.config.purpose] : strings.cannotLoad,
    };
  }

  /** Returns what went wrong, or null once there is no more to do on this lease. */
  private async handIn(work: Workspace, ending: Ending): Promise<Obstacle | null> {
    const { doc, comment } = work;
    const last = this.unanswered;
    const body =
      last?.ending === ending && last.doc === doc && last.comment === comment ? last.body : ending.body(work);
    this.unanswered = { ending, doc, comment, body };
    try {
      this.screen.announce(ending.done(await this.hub.handIn(work.assignment.lease, body)));
      return null;
    } catch (error) {
      if (error instanceof Unreachable) return { message: error.message };
      if (!(error instanceof Refusal)) throw error;
      if (error.isLeaseOver) {
        this.screen.announce(error.message);
        return null;
      }
      const culprit = error.index === undefined ? undefined : withStatus(doc, "label").at(error.index);
      return { message: error.message, shapeId: culprit?.id };
    }
  }

  private workspaceFor(assignment: Assignment): Workspace {
    const work: Workspace = new Workspace(this.config, assignment, this.hub, () => {
      if (this.current?.work !== work) return;
      this.current.upkeep.saveSoon();
      this.screen.show(work);
    });
    return work;
  }

  private open(work: Workspace): void {
    const upkeep = new Upkeep(work, this.hub, this.drafts, (message) => this.screen.announce(message));
    this.current = { work, upkeep };
    this.screen.show(work);
  }

  private close(): void {
    if (!this.current) return;
    this.current.upkeep.stop();
    this.drafts.drop(this.current.work.assignment.lease);
    this.current = this.unanswered = null;
  }
}
