import type { Action, Doc } from "./document";

export interface History {
  readonly past: readonly Doc[];
  readonly present: Doc;
  readonly future: readonly Doc[];
}

export function begin(present: Doc): History {
  return { past: [], present, future: [] };
}

export function perform(history: History, action: Action): History {
  const present = action(history.present);
  return present === history.present
    ? history
    : { past: [...history.past, history.present], present, future: [] };
}

export function undo(history: History): History {
  const { past, present, future } = history;
  const previous = past.at(-1);
  return previous ? { past: past.slice(0, -1), present: previous, future: [present, ...future] } : history;
}

export function redo(history: History): History {
  const [next, ...future] = history.future;
  return next ? { past: [...history.past, history.present], present: next, future } : history;
}

/** Applies a change that the user did not make to every step, so that undo does not take it away. */
export function rewrite({ past, present, future }: History, action: Action): History {
  return { past: past.map(action), present: action(present), future: future.map(action) };
}
