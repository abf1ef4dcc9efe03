/** The ways to finish a task: a mapper's submit, and each verdict of a validator or an expert. */
import { problemsIn } from "../checks/all";
import { answerOf } from "../document/answer";
import { withStatus } from "../document/document";
import type { Purpose, Receipt, ReviewVerdict, Verdict } from "../hub/protocol";
import { strings } from "../strings";
import type { Workspace } from "./workspace";

export interface Obstacle {
  readonly message: string;
  readonly shapeId?: string;
  readonly needsComment?: boolean;
}

export interface Question {
  readonly text: string;
  readonly yes: string;
}

export interface Ending {
  readonly label: string;
  readonly primary: boolean;
  offered(work: Workspace): boolean;
  /** What must be put right first. */
  obstacle?(work: Workspace): Obstacle | null;
  /** What must be confirmed first. */
  question?(work: Workspace): Question | null;
  body(work: Workspace): object;
  done(receipt: Receipt): string;
}

function unfinished(work: Workspace): Obstacle | null {
  if (work.drawing) return { message: strings.obstacles.drawing };
  const footprints = withStatus(work.doc, "footprint");
  if (footprints.length) return { message: strings.obstacles.footprints(footprints.length) };
  return problemsIn(work.doc)[0] ?? null;
}

function uncommented(work: Workspace): Obstacle | null {
  return work.comment.trim() ? null : { message: strings.obstacles.comment, needsComment: true };
}

const hasShapes = ({ doc }: Workspace) =>
  doc.some(({ status }) => status !== "gone" && status !== "rejected");

const submit: Ending = {
  label: strings.endings.submit,
  primary: true,
  offered: hasShapes,
  obstacle: unfinished,
  question({ doc, config }) {
    const unanswered = withStatus(doc, "suggestion").length;
    const empty = withStatus(doc, "label").length ? null : strings.questions.empty(config.recipe);
    if (!unanswered) return empty;
    const question = strings.questions.suggestions(unanswered);
    return empty ? { text: `${question.text} ${empty.text}`, yes: empty.yes } : question;
  },
  body: ({ doc, seconds }) => ({ ...answerOf(doc), seconds }),
  done: ({ state }) => strings.done[state ?? "submitted"],
};

function verdict(
  name: Verdict,
  { withEdits } = { withEdits: false },
): Pick<Ending, "label" | "body" | "done"> {
  return {
    label: strings.endings[name],
    body({ doc, comment }) {
      const { labels, gone } = answerOf(doc);
      return { verdict: name, comment: comment.trim(), ...(withEdits && { labels, gone }) };
    },
    done: () => strings.done[name],
  };
}

const isEdited = (work: Workspace) => work.edited;
const isUntouched = (work: Workspace) => !work.edited;

export const ENDINGS: Record<Purpose, readonly Ending[]> = {
  map: [
    submit,
    { ...submit, label: strings.endings.nothingHere, primary: false, offered: (work) => !hasShapes(work) },
  ],
  review: [
    {
      ...verdict("return"),
      primary: false,
      offered: () => true,
      obstacle: uncommented,
      question: (work) => (work.edited ? strings.questions.dropEdits : null),
    },
    {
      ...verdict("accept"),
      primary: true,
      offered: isUntouched,
      obstacle: (work) => (work.drawing ? unfinished(work) : null),
    },
    { ...verdict("fix", { withEdits: true }), primary: true, offered: isEdited, obstacle: unfinished },
  ],
  audit: [
    { ...verdict("overturn"), primary: false, offered: isUntouched, obstacle: uncommented },
    { ...verdict("confirm"), primary: true, offered: isUntouched },
    {
      ...verdict("overturn", { withEdits: true }),
      label: strings.endings.overturnWithEdits,
      primary: true,
      offered: isEdited,
      obstacle: (work) => unfinished(work) ?? uncommented(work),
    },
  ],
};

/** What an expert's overturn would do to the task. */
export function overturnOutcome({ assignment, edited }: Workspace): string {
  return strings.overturning[edited ? "edited" : (assignment.review?.verdict as ReviewVerdict)];
}
