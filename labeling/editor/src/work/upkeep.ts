import type { HubClient } from "../hub/client";
import type { Assignment } from "../hub/protocol";
import { hubFailure, Refusal, type Unreachable } from "../hub/requests";
import { gettext, ngettext } from "../i18n";
import type { Drafts } from "../keeping/drafts";
import type { Workspace } from "./workspace";

/** The next task is fetched again at every so many renewals, which keeps its lease and its suggestions fresh. */
const RENEWALS_PER_FETCH = 4;
const RETRY_MS = 3000;

export interface Keeper {
  readonly hub: HubClient;
  readonly drafts: Drafts;
  announce(message: string): void;
  /** Resolves when whatever was handed in before has been tried. */
  flush(): Promise<void>;
  reached(failure: Unreachable | null): void;
  fetched(next: Assignment | null): void;
  /** The task has gone to someone else, or was answered elsewhere, before any work on it here. */
  lost(): void;
}

/** What goes on behind an open task: keeping its lease and its draft, fetching the next, and counting the time. */
export class Upkeep {
  private readonly running = new AbortController();
  private saved: Pick<Workspace, "doc" | "comment" | "pins">;
  private isSaving = false;
  private warned = false;
  private renewals = 0;
  private isBusy = false;
  private timer?: number;

  /** A task that `isFresh` has just been claimed. Any other is asked for again first, as it is by now. */
  constructor(
    private readonly work: Workspace,
    private readonly keeper: Keeper,
    private isFresh: boolean,
  ) {
    this.saved = { doc: work.doc, comment: work.comment, pins: work.pins };
    const { signal } = this.running;
    const clock = setInterval(() => (work.seconds += document.hidden ? 0 : 1), 1000);
    signal.addEventListener("abort", () => [clock, this.timer].forEach(clearTimeout));
    document.addEventListener("visibilitychange", () => document.hidden || void this.contact(), { signal });
    addEventListener("online", () => void this.contact(), { signal });
    addEventListener("pagehide", () => this.isUnsaved && void keeper.drafts.save(work), { signal });
    addEventListener("beforeunload", (event) => this.warned && event.preventDefault(), { signal });
    void this.contact(isFresh);
  }

  /** At once, since a crash gives no warning. Edits made during one write go together in the next. */
  async save(): Promise<void> {
    if (this.isSaving) return;
    this.isSaving = true;
    while (this.isUnsaved && !this.isStopped) {
      this.saved = { doc: this.work.doc, comment: this.work.comment, pins: this.work.pins };
      if ((await this.keeper.drafts.save(this.work)) || this.warned) continue;
      this.warned = true;
      this.keeper.announce(gettext("This browser cannot keep a draft, so do not reload before you submit."));
    }
    this.isSaving = false;
  }

  stop(): void {
    this.running.abort();
  }

  private get isStopped(): boolean {
    return this.running.signal.aborted;
  }

  private get isUnsaved(): boolean {
    const { doc, comment, pins, begun } = this.work;
    return begun && (doc !== this.saved.doc || comment !== this.saved.comment || pins !== this.saved.pins);
  }

  async contact(onlyAhead = false): Promise<void> {
    if (this.isBusy || this.work.leaseLost) return;
    this.isBusy = true;
    clearTimeout(this.timer);
    let pause = this.work.assignment.lease.renew_seconds * 1000;
    try {
      await this.keeper.flush();
      if (!onlyAhead && !this.isStopped) await this.renew();
      if (this.renewals % RENEWALS_PER_FETCH === 0 && !this.isStopped) await this.fetchAhead();
      this.renewals++;
      this.keeper.reached(null);
    } catch (error) {
      const failure = hubFailure(error);
      if (failure instanceof Refusal) {
        this.refused(failure);
      } else {
        this.keeper.reached(failure);
        pause = RETRY_MS;
      }
    }
    this.isBusy = false;
    if (!this.isStopped) this.timer = setTimeout(() => void this.contact(), pause);
  }

  private async renew(): Promise<void> {
    const { work, keeper } = this;
    if (!this.isFresh) {
      const assignment = await keeper.hub.start(work.assignment.lease);
      this.isFresh = true;
      if (!this.isStopped) work.refresh(assignment);
      return;
    }
    const { suggestions, questions, feedback, announcements } = await keeper.hub.renew(work.assignment);
    if (this.isStopped) return;
    // These are no part of what is drawn, so the assignment stays the same object.
    Object.assign(work.assignment, { questions, feedback, announcements });
    const count = work.receive(suggestions);
    if (count) {
      keeper.announce(
        ngettext(
          "The model has %(count)s suggestion for this task.",
          "The model has %(count)s suggestions for this task.",
          count,
        ),
      );
    }
    work.changed();
  }

  private async fetchAhead(): Promise<void> {
    const next = await this.keeper.hub.claimAhead().catch((error: unknown) => {
      if (error instanceof Refusal) return null;
      throw error;
    });
    if (!this.isStopped) this.keeper.fetched(next);
  }

  private refused({ isLeaseOver }: Refusal): void {
    if (this.isStopped || !isLeaseOver) return;
    if (!this.work.begun) return this.keeper.lost();
    this.work.leaseLost = true;
    this.work.changed();
  }
}
