import { naming } from "../commands/remarking";
import { hasPlace } from "../document/document";
import { gettext } from "../i18n";
import type { Parcel } from "../keeping/outbox";
import type { Workspace } from "./workspace";

const MOST_ASKED = 500;

/** `crypto.randomUUID` is missing on plain HTTP. */
function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A question about the task and its selected shape. It shows beside the map at once, sent or not. */
export function questionParcel(work: Workspace, text: string): Omit<Parcel, "queuedAt"> {
  const { assignment, selected } = work;
  const about = selected && hasPlace(selected) ? selected.geometry : null;
  const body = { key: randomKey(), text: naming(work, text).slice(0, MOST_ASKED), about };
  const shown = { ...body, task: assignment.task.id, author: null, answer: "", answered_by: null };
  assignment.questions = [...assignment.questions, shown];
  const done = { otherwise: gettext("Your question is with the validators. Carry on meanwhile.") };
  return { key: body.key, url: `${assignment.lease.url}ask/`, body, done };
}
