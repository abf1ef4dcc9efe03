/** What the flow from task to task needs of the page, and the page of it. */
import type { Assignment } from "../hub/protocol";
import type { Unreachable } from "../hub/requests";
import type { Ending } from "./endings";
import type { Workspace } from "./workspace";

export interface Obstacle {
  readonly message: string;
  readonly shapeId?: string;
  readonly needsComment?: boolean;
}

export interface Prompt {
  readonly text: string;
  readonly yes: string;
  /** A second way to go on. */
  readonly other?: string;
  /** The label of a field to type in. */
  readonly field?: string;
  readonly needsText?: boolean;
}

export interface Reply {
  readonly choice: "yes" | "other";
  readonly text: string;
}

/** Why there is no task on show. */
export interface Vacancy {
  readonly title: string;
  readonly detail: string;
  readonly retryLabel: string;
  retry(): void;
}

export interface Screen {
  show(work: Workspace): void;
  showVacancy(vacancy: Vacancy): void;
  /** Says that the hub is out of reach, and how much waits to be sent. Null says that all is well. */
  showTrouble(cause: Unreachable | null, waiting: number): void;
  setBusy(busy: boolean): void;
  announce(message: string): void;
  object(obstacle: Obstacle): void;
  /** Null if the person wants to keep working. */
  prompt(prompt: Prompt): Promise<Reply | null>;
  /** Fetches a task's imagery before it is shown. */
  prepare(assignment: Assignment): void;
}

export interface Conductor {
  finish(work: Workspace, ending: Ending): Promise<void>;
}
