import type { Recipe } from "../hub/protocol";
import type { Workspace } from "../work/workspace";

/** Anything that a button or a key can do. Buttons, shortcuts and the list of keys are all made from these. */
export interface Command {
  readonly label: string;
  /** What its button says just now, if that differs. */
  labelFor?(work: Workspace): string | undefined;
  /** A few words that mark its button out from the others just now. */
  markFor?(work: Workspace): string | undefined;
  /** Names its icon, and lets a practice task point at its button. */
  readonly name?: string;
  /** As in "Mod+Shift+Z", where Mod is Ctrl or ⌘. Commands that are never available together may share a key. */
  readonly keys?: readonly string[];
  /** The list of keys describes it together with others. */
  readonly unlisted?: boolean;
  /** Only projects of these shapes have it. */
  readonly shapes?: readonly Recipe["shape"][];
  readonly colour?: string;
  readonly primary?: boolean;
  /** A double click on it counts once, or its second half would hand in the next task unseen. */
  readonly final?: boolean;
  /** The second half of a very quick double click is a slip, which would answer the next thing unseen. */
  readonly advances?: boolean;
  /** Holding its key runs it again and again. */
  readonly repeats?: boolean;
  available?(work: Workspace): boolean;
  /** Whether it has a button just now. Its key works regardless. */
  shown?(work: Workspace): boolean;
  pressed?(work: Workspace): boolean;
  run(work: Workspace): void;
}

/** Its key is held, not pressed, so the keyboard handles it apart. */
export const hiding = (label: string): Command => ({
  label,
  name: "hide",
  pressed: (work) => work.hidden,
  run: (work) => work.hide(!work.hidden),
});

export const NUMBER_KEYS = [..."1234567890"];
