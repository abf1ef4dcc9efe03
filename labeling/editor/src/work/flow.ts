import { offer } from "../actions/offer";
import { footprintShape, withStatus } from "../document/document";
import { HubClient } from "../hub/client";
import type { Assignment, EditorConfig, Feedback, Objection } from "../hub/protocol";
import { hubFailure, Refusal, type Unreachable } from "../hub/requests";
import { gettext } from "../i18n";
import { Drafts, type Draft } from "../keeping/drafts";
import { Outbox, type Parcel } from "../keeping/outbox";
import type { Shelf } from "../keeping/shelf";
import type { Ending } from "./endings";
import { Preferences } from "./preferences";
import { questionParcel } from "./questions";
import type { Conductor, Screen } from "./screen";
import { Upkeep, type Keeper } from "./upkeep";
import { elsewhereVacancy, unsentVacancy, vacancyFor } from "./vacancies";
import { Workspace } from "./workspace";

const RETRY_MS = 3000;

/** Takes a person from one task to the next. Nothing that they hand in is waited for if the next is at hand. */
export class Flow implements Conductor, Keeper {
  readonly hub: HubClient;
  readonly drafts: Drafts;
  private readonly outbox: Outbox;
  private readonly preferences = new Preferences();
  /** Leases that this hub does not know: another hub has had its address. */
  private readonly foreign = new Set<string>();
  /** Each tab says which lease it opens, so that no task is ever worked on in two. */
  private readonly tabs = new BroadcastChannel("trainathon-leases");
  private current: { work: Workspace; upkeep: Upkeep } | null = null;
  private ahead: Assignment | null = null;
  private waiting = 0;
  private retry?: number;

  constructor(
    private readonly config: EditorConfig,
    private readonly screen: Screen,
    private readonly shelf: Shelf,
  ) {
    this.tabs.onmessage = ({ data: lease }) =>
      lease === this.current?.work.assignment.lease.id && this.yieldTask();
    this.hub = new HubClient(config);
    this.drafts = new Drafts(shelf, `${config.claimUrl} ${config.purpose}`);
    this.outbox = new Outbox(shelf, {
      delivered: (message) => message && screen.announce(message),
      refused: (parcel, refusal) => this.refused(parcel, refusal),
      waiting: (count, cause) => {
        if (count || this.waiting) screen.showTrouble(cause, count);
        this.waiting = count;
      },
    });
  }

  async finish(work: Workspace, ending: Ending): Promise<void> {
    let obstacle = ending.obstacle?.(work);
    const prompt = obstacle ? null : ending.prompt?.(work);
    const reply = prompt ? await this.screen.prompt(prompt) : undefined;
    if (reply === null || work !== this.current?.work) return;
    obstacle ??= reply && ending.obstacle?.(work, reply);
    work.intended = obstacle?.needsComment ? ending : null;
    if (obstacle) return this.screen.object(obstacle);

    this.screen.setBusy(true);
    this.close();
    const { lease } = work.assignment;
    const { path, body } = ending.request(work, reply);
    const kept = [
      this.drafts.save(work),
      this.outbox.add({ key: lease.id, url: lease.url + path, body, done: ending.done }),
    ];
    const isSafe = (await Promise.all(kept)).every(Boolean);
    // Once a named task is dealt with, a reload must not ask for it again.
    history.replaceState(null, "", location.pathname);
    if (ending.leaves) return this.leave();
    if (!isSafe || ending.staysNear) this.ahead = null;
    this.ahead &&= besideWork(this.ahead, work);
    await this.next();
  }

  async ask(work: Workspace, text: string): Promise<void> {
    await this.outbox.add(questionParcel(work, text));
    work.changed();
    await this.outbox.flush();
  }

  async dispute({ id, submission }: Feedback, comment: string): Promise<void> {
    const url = this.config.disputeUrl.replace(/\/0\/dispute\/$/, `/${submission}/dispute/`);
    const done = { otherwise: gettext("An expert will look at it.") };
    await this.outbox.add({ key: `dispute-${id}`, url, body: { comment }, done });
    await this.outbox.flush();
    // The dispute ends any hold on that task.
    await this.current?.upkeep.contact();
  }

  /** Opens unsent work if there is any, and otherwise the named task or the next one. */
  async next(task: number | null = null): Promise<void> {
    clearTimeout(this.retry);
    await this.shelf.reload();
    if (!this.ahead) await this.outbox.flush();
    if (this.current) return;
    const [ahead, draft] = [
      this.ahead,
      this.unsent().find(({ assignment }) => (task ?? assignment.task.id) === assignment.task.id),
    ];
    try {
      if (draft) {
        if (!(await this.resume(draft))) return await this.next(task);
      } else if (ahead) {
        this.ahead = null;
        this.open(this.workspaceFor(ahead), false);
      } else {
        await this.claim(task);
      }
    } catch (error) {
      const failure = hubFailure(error);
      const again = (named: number | null) => void this.next(named);
      this.screen.showVacancy(
        vacancyFor(
          failure,
          this.config.purpose,
          this.waiting,
          () => again(task),
          () => again(null),
        ),
      );
      if (!(failure instanceof Refusal)) this.retry = setTimeout(again, RETRY_MS, task);
    }
    this.screen.setBusy(false);
  }

  announce(message: string): void {
    this.screen.announce(message);
  }

  flush(): Promise<void> {
    return this.outbox.flush();
  }

  reached(failure: Unreachable | null): void {
    if (failure || !this.waiting) this.screen.showTrouble(failure, this.waiting);
  }

  fetched(next: Assignment | null): void {
    this.ahead = next;
    if (next) this.screen.prepare(next);
  }

  lost(): void {
    this.close();
    this.screen.setBusy(true);
    void this.next();
  }

  private async claim(task: number | null): Promise<void> {
    const assignment = await this.hub.claim(task);
    if (this.current) return;
    // The hub gives the last task again for as long as its answer has not arrived.
    if (!this.outbox.holds(assignment.lease.id)) return this.open(this.workspaceFor(assignment), true);
    this.screen.showVacancy(unsentVacancy(() => void this.next()));
    this.retry = setTimeout(() => void this.next(), RETRY_MS);
  }

  private yieldTask(): void {
    this.close();
    this.ahead = null;
    this.screen.showVacancy(elsewhereVacancy(() => void this.next()));
  }

  private async leave(): Promise<void> {
    await this.outbox.flush();
    if (!this.outbox.parcels.length) return location.replace(this.config.projectUrl);
    this.screen.showVacancy(unsentVacancy(() => void this.leave()));
    this.retry = setTimeout(() => void this.leave(), RETRY_MS);
  }

  private unsent(): Draft[] {
    const isOpen = ({ assignment: { lease } }: Draft) =>
      !this.outbox.holds(lease.id) && !this.foreign.has(lease.id);
    return this.drafts.all().filter(isOpen);
  }

  private async resume(draft: Draft): Promise<boolean> {
    const { lease } = draft.assignment;
    const work = this.workspaceFor(draft.assignment);
    work.restore(draft);
    const reply = await this.hub.start(lease).catch(hubFailure);
    if (reply instanceof Refusal && reply.code !== "lease_lost") {
      if (reply.isLeaseOver) this.drafts.drop(lease.id);
      else this.foreign.add(lease.id);
      return false;
    }
    work.leaseLost = reply instanceof Refusal;
    if (!(reply instanceof Error)) work.refresh(reply);
    this.open(work, !(reply instanceof Error));
    if (draft.objection) this.explain(work, draft.objection);
    else this.screen.announce(gettext("Your unsent work is back."));
    return true;
  }

  /** Work that the hub will not take comes back at once, unless the next task has been begun. */
  private refused({ key }: Parcel, refusal: Refusal): void {
    const isReturned = this.unsent().some(({ assignment }) => assignment.lease.id === key);
    if (!isReturned) return this.screen.announce(refusal.message);
    if (!this.current) return;
    if (this.current.work.begun) {
      return this.screen.announce(gettext("Your last task needs a correction. It will open after this one."));
    }
    this.ahead = this.current.work.assignment;
    this.lost();
  }

  private explain(work: Workspace, { detail, index, footprints = [] }: Objection): void {
    const culprit = index === undefined ? undefined : withStatus(work.doc, "label").at(index);
    const lacking = work.assignment.footprints.filter(({ id }) => footprints.includes(id));
    const pending = lacking.map((footprint) => footprintShape(footprint, "footprint", work.className));
    work.perform(offer(pending.map((shape) => ({ ...shape, id: `${shape.id}-again` }))));
    this.screen.object({ message: detail, shapeId: culprit?.id });
  }

  private workspaceFor(assignment: Assignment): Workspace {
    const work: Workspace = new Workspace(this.config, assignment, this.preferences, this.hub, () => {
      if (this.current?.work !== work) return;
      void this.current.upkeep.save();
      this.screen.show(work);
    });
    return work;
  }

  private open(work: Workspace, isFresh: boolean): void {
    this.current?.upkeep.stop();
    this.current = { work, upkeep: new Upkeep(work, this, isFresh) };
    this.tabs.postMessage(work.assignment.lease.id);
    this.screen.show(work);
  }

  private close(): void {
    this.current?.upkeep.stop();
    this.current = null;
  }
}

/** A task that was fetched ahead knows nothing yet of the work just done, which may lie next to it. */
function besideWork(ahead: Assignment, { doc, assignment }: Workspace): Assignment {
  const ground = JSON.stringify(assignment.task.geometry);
  if (!ahead.other_tasks.some((other) => JSON.stringify(other) === ground)) return ahead;
  const labels = withStatus(doc, "label").map(({ geometry }) => ({ geometry, kind: "label" as const }));
  return { ...ahead, neighbours: [...ahead.neighbours, ...labels] };
}
