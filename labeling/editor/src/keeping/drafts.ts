import type { History } from "../document/history";
import type { Assignment, Objection, Pin } from "../hub/protocol";
import type { Shelf } from "./shelf";

/** Holds the whole assignment, so that work can be handed in late after the task has gone to someone else. */
export interface Draft {
  readonly assignment: Assignment;
  readonly history: History;
  readonly comment: string;
  readonly pins: readonly Pin[];
  readonly seconds: number;
  /** Why the hub refused it, if it has been sent. */
  readonly objection?: Objection;
}

interface Stored extends Omit<Draft, "assignment"> {
  readonly lease: string;
  /** The editor that it belongs to. */
  readonly editor: string;
  readonly savedAt: number;
}

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

/** Steps times shapes. A longer history would slow the saving of every edit. */
const MOST_HISTORY = 10_000;

function recent({ past, present }: History): History {
  return { past: past.slice(-Math.ceil(MOST_HISTORY / (present.length + 1))), present, future: [] };
}

/** The changes to a shelf that remove a draft. */
export const dropping = (lease: string) => ({ [`draft ${lease}`]: null, [`assignment ${lease}`]: null });

/** The changes to a shelf that note a refusal on a draft. */
export function objecting(shelf: Shelf, lease: string, objection: Objection): Record<string, object> {
  const stored = shelf.get<Stored>(`draft ${lease}`);
  return stored ? { [`draft ${lease}`]: { ...stored, objection } } : {};
}

/** One draft for each lease. Its assignment is stored apart, since only the rest changes at every edit. */
export class Drafts {
  private written: Assignment | null = null;

  constructor(
    private readonly shelf: Shelf,
    private readonly editor: string,
  ) {
    for (const { lease, savedAt } of shelf.all<Stored>("draft")) {
      if (Date.now() - savedAt > KEEP_MS) this.drop(lease);
    }
  }

  /** Newest first. */
  all(): Draft[] {
    return this.shelf
      .all<Stored>("draft")
      .filter(({ editor }) => editor === this.editor)
      .sort((a, b) => b.savedAt - a.savedAt)
      .flatMap((stored) => {
        const assignment = this.shelf.get<Assignment>(`assignment ${stored.lease}`);
        return assignment ? { ...stored, assignment } : [];
      });
  }

  /** Says whether it will outlive the page. */
  async save({ assignment, history, comment, pins, seconds }: Draft): Promise<boolean> {
    const lease = assignment.lease.id;
    const stored: Stored = {
      lease,
      editor: this.editor,
      history: recent(history),
      comment,
      pins,
      seconds,
      savedAt: Date.now(),
    };
    const isNew = this.written !== assignment || !this.shelf.get(`assignment ${lease}`);
    this.written = assignment;
    const isSafe = await this.shelf.write({
      [`draft ${lease}`]: stored,
      ...(isNew && { [`assignment ${lease}`]: assignment }),
    });
    if (!isSafe) this.written = null;
    return isSafe;
  }

  drop(lease: string): void {
    void this.shelf.write(dropping(lease));
  }
}
