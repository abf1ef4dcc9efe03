import type { Receipt } from "../hub/protocol";
import { hubFailure, post, Refusal, type Unreachable } from "../hub/requests";
import { dropping, objecting } from "./drafts";
import type { Shelf } from "./shelf";

/** A request that has to reach the hub some time. The hub counts a repeat once. */
export interface Parcel {
  /** A lease's id if this is its answer, and then its draft stays until the hub has taken it. */
  readonly key: string;
  readonly url: string;
  readonly body: object;
  /** What to say when it has gone through, for each state that the hub may report. */
  readonly done: { readonly otherwise: string } & Partial<Record<NonNullable<Receipt["state"]>, string>>;
  readonly queuedAt: number;
}

export interface Postman {
  delivered(message: string): void;
  refused(parcel: Parcel, refusal: Refusal): void;
  /** Called after every round, with what kept the waiting parcels from going. */
  waiting(count: number, cause: Unreachable | null): void;
}

const PAUSES_MS = [500, 1000, 2000, 4000, 8000];

/** Sends parcels oldest first, and keeps trying for as long as the page is open. */
export class Outbox {
  private round = Promise.resolve();
  private failures = 0;
  private timer?: number;

  constructor(
    private readonly shelf: Shelf,
    private readonly postman: Postman,
  ) {
    addEventListener("online", () => void this.flush());
  }

  get parcels(): Parcel[] {
    return this.shelf.all<Parcel>("parcel").sort((a, b) => a.queuedAt - b.queuedAt);
  }

  holds(key: string): boolean {
    return this.shelf.get(`parcel ${key}`) !== undefined;
  }

  /** Says whether it will outlive the page. */
  add(parcel: Omit<Parcel, "queuedAt">): Promise<boolean> {
    return this.shelf.write({ [`parcel ${parcel.key}`]: { ...parcel, queuedAt: Date.now() } });
  }

  /** Resolves when each parcel has been tried once. */
  flush(): Promise<void> {
    return (this.round = this.round.then(() => this.tryEach()));
  }

  private async tryEach(): Promise<void> {
    clearTimeout(this.timer);
    let cause: Unreachable | null = null;
    for (const parcel of this.parcels) cause = (await this.send(parcel)) ?? cause;
    this.failures = cause ? this.failures + 1 : 0;
    if (cause)
      this.timer = setTimeout(
        () => void this.flush(),
        PAUSES_MS[Math.min(this.failures, PAUSES_MS.length) - 1],
      );
    this.postman.waiting(cause ? this.parcels.length : 0, cause);
  }

  private async send(parcel: Parcel): Promise<Unreachable | null> {
    const { key, done } = parcel;
    const sent = { [`parcel ${key}`]: null };
    try {
      const { state } = await post<Receipt>(parcel.url, parcel.body);
      await this.shelf.write({ ...sent, ...dropping(key) });
      this.postman.delivered((state && done[state]) ?? done.otherwise);
    } catch (error) {
      const failure = hubFailure(error);
      if (!(failure instanceof Refusal)) return failure;
      const draft = failure.isLeaseOver ? dropping(key) : objecting(this.shelf, key, failure.objection);
      await this.shelf.write({ ...sent, ...draft });
      this.postman.refused(parcel, failure);
    }
    return null;
  }
}
