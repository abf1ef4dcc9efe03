import type { Command } from "../commands/command";
import type { Assignment } from "../hub/protocol";
import type { Workspace } from "../work/workspace";

/** Commands with a place for their buttons. With no place, they have only keys. */
export interface Slot {
  readonly commands: readonly Command[];
  /** The heading over its keys in the list of keys. */
  readonly topic: string;
  readonly parent?: HTMLElement;
  readonly className?: string;
  /** What becomes of a button while its command is not available. By default it is hidden. */
  readonly unavailable?: "hidden" | "disabled";
}

/** The part of the page that differs between tracing and grading. */
export interface Stage {
  readonly slots: readonly Slot[];
  show(work: Workspace): void;
  focus(): void;
  prepare(assignment: Assignment): void;
  /** Asks again for the tiles that did not come. */
  reconnected(): void;
}
