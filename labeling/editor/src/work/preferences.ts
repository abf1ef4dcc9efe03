import type { Shape } from "../document/document";

/** What stays as it is from one task to the next. */
export class Preferences {
  /** Suggestions that are less sure than this are out of sight. */
  confidence = 0;
  copied: readonly Shape[] = [];
}
