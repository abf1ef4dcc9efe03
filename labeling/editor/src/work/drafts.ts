import type { Doc } from "../document/document";
import type { Assignment, EditorConfig, Lease } from "../hub/protocol";

/** Holds the whole assignment, so that work can be handed in late after the task has gone to someone else. */
export interface Draft {
  readonly assignment: Assignment;
  readonly doc: Doc;
  readonly comment: string;
  readonly seconds: number;
  readonly savedAt: number;
}

const KEEP_MS = 14 * 24 * 60 * 60 * 1000;

/** Unsent work in this browser, one draft for each lease. Storage may be full or forbidden at any time. */
export class Drafts {
  private readonly prefix: string;

  constructor({ claimUrl, purpose }: EditorConfig) {
    // The number changes with the layout of a draft, so that an old one is never misread.
    this.prefix = `trainathon-draft-1 ${claimUrl} ${purpose} `;
  }

  /** Newest first. */
  all(): Draft[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const drafts = keys
      .filter((key) => key.startsWith(this.prefix))
      .flatMap((key) => attempt(() => JSON.parse(localStorage.getItem(key) ?? "") as Draft) ?? []);
    const isFresh = (draft: Draft) => Date.now() - draft.savedAt < KEEP_MS;
    for (const draft of drafts) if (!isFresh(draft)) this.drop(draft.assignment.lease);
    return drafts.filter(isFresh).sort((a, b) => b.savedAt - a.savedAt);
  }

  /** Returns whether the draft was stored. */
  save({ assignment, doc, comment, seconds }: Omit<Draft, "savedAt">): boolean {
    const draft: Draft = { assignment, doc, comment, seconds, savedAt: Date.now() };
    const store = () => {
      localStorage.setItem(this.prefix + assignment.lease.id, JSON.stringify(draft));
      return true;
    };
    return attempt(store) ?? false;
  }

  drop(lease: Lease): void {
    attempt(() => localStorage.removeItem(this.prefix + lease.id));
  }
}

function attempt<T>(access: () => T): T | null {
  try {
    return access();
  } catch {
    return null;
  }
}
