import { Refusal, type HubClient } from "../hub/client";
import { strings } from "../strings";
import type { Drafts } from "./drafts";
import type { Workspace } from "./workspace";

const SAVE_DELAY_MS = 250;

/** What goes on behind an open task: renewing its lease, saving its draft and counting the time spent. */
export class Upkeep {
  private readonly running = new AbortController();
  private pendingSave?: number;
  private saved: Pick<Workspace, "doc" | "comment">;
  private warned = false;

  constructor(
    private readonly work: Workspace,
    private readonly hub: HubClient,
    private readonly drafts: Drafts,
    private readonly announce: (message: string) => void,
  ) {
    this.saved = { doc: work.doc, comment: work.comment };
    const { signal } = this.running;
    const timers = [
      setInterval(() => void this.renew(), work.assignment.lease.renew_seconds * 1000),
      setInterval(() => (work.seconds += document.hidden ? 0 : 1), 1000),
    ];
    signal.addEventListener("abort", () => [...timers, this.pendingSave].forEach(clearTimeout));
    document.addEventListener("visibilitychange", () => (document.hidden ? this.save() : void this.renew()), {
      signal,
    });
    window.addEventListener("pagehide", () => this.save(), { signal });
  }

  saveSoon(): void {
    this.pendingSave ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  stop(): void {
    this.running.abort();
  }

  private save(): void {
    this.pendingSave = undefined;
    const { doc, comment } = this.work;
    if (doc === this.saved.doc && comment === this.saved.comment) return;
    this.saved = { doc, comment };
    if (this.drafts.save(this.work) || this.warned) return;
    this.warned = true;
    this.announce(strings.draftUnsaved);
  }

  private async renew(): Promise<void> {
    if (this.work.leaseLost) return;
    try {
      const { suggestions } = await this.hub.renew(this.work.assignment.lease);
      const arrived = this.running.signal.aborted ? 0 : this.work.receive(suggestions);
      if (arrived) this.announce(strings.suggestionsArrived(arrived));
    } catch (error) {
      // Any other failure is tried again at the next renewal, and explained if it stops a submit.
      this.work.leaseLost = error instanceof Refusal && error.code === "lease_lost";
      this.work.changed();
    }
  }
}
