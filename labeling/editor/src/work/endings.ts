/** The ways to finish a task: a mapper's submit, and each verdict of a validator or an expert. */
import { answerOf } from "../document/answer";
import { withStatus } from "../document/document";
import type { Purpose, ReviewVerdict, Verdict } from "../hub/protocol";
import { gettext, ngettext } from "../i18n";
import type { Parcel } from "../keeping/outbox";
import type { Obstacle, Prompt, Reply } from "./screen";
import type { Workspace } from "./workspace";

export interface Ending {
  readonly label: string;
  readonly primary?: boolean;
  readonly key?: string;
  /** The person goes back to the project, and not on to another task. */
  readonly leaves?: boolean;
  /** The next task depends on this answer, so one that was fetched ahead will not do. */
  readonly staysNear?: boolean;
  offered(work: Workspace): boolean;
  /** What must be put right first. */
  obstacle?(work: Workspace, reply?: Reply): Obstacle | null;
  /** What must be confirmed first. */
  prompt?(work: Workspace): Prompt | null;
  /** What to send, and to which of the lease's addresses. */
  request(work: Workspace, reply?: Reply): { path: string; body: object };
  readonly done: Parcel["done"];
}

const isGrading = (work: Workspace) => work.config.recipe.shape === "grade";

/** What the hub would refuse even in unfinished work. */
export function invalid(work: Workspace): Obstacle | null {
  if (work.drawing) return { message: gettext("Finish or cancel the shape that you are drawing first.") };
  if (work.typed) return { message: gettext("Save or erase the number that you are typing first.") };
  return work.problems.find(({ blocks }) => blocks) ?? null;
}

function unfinished(work: Workspace): Obstacle | null {
  const pending = withStatus(work.doc, "footprint");
  if (work.drawing || work.typed || !pending.length) return invalid(work);
  if (isGrading(work)) {
    const message = ngettext(
      "%(count)s is still to be graded.",
      "%(count)s are still to be graded.",
      pending.length,
    );
    return { message, shapeId: pending[0].id };
  }
  return {
    message: ngettext(
      "%(count)s footprint still to check. Keep it, fix it or mark it as gone first.",
      "%(count)s footprints still to check. Keep, fix or mark each as gone first.",
      pending.length,
    ),
  };
}

function uncommented(work: Workspace): Obstacle | null {
  const message = gettext("Write a comment first, so that they know what to do better.");
  return work.comment.trim() || work.pins.length ? null : { message, needsComment: true };
}

function doubts(work: Workspace): Prompt | null {
  if (isGrading(work)) return null;
  const [unanswered, problems] = [withStatus(work.visible, "suggestion").length, work.problems.length];
  const isEmpty = !work.doc.some(({ status }) => status === "label");
  const sentences = [
    unanswered &&
      ngettext(
        "%(count)s suggestion not answered. Only those that you accept are submitted.",
        "%(count)s suggestions not answered. Only those that you accept are submitted.",
        unanswered,
      ),
    problems && ngettext("%(count)s problem is not fixed.", "%(count)s problems are not fixed.", problems),
    isEmpty && gettext("Are there no %(things)s at all in this task?", { things: work.config.recipe.things }),
  ].filter(Boolean);
  if (!sentences.length) return null;
  const yes = isEmpty
    ? gettext("Yes, nothing here")
    : problems
      ? gettext("Submit anyway")
      : gettext("Submit without them");
  return { text: sentences.join(" "), yes };
}

export const submission = ({ doc, seconds, config }: Workspace, more: object = {}) => ({
  path: "submit/",
  body: { ...answerOf(doc, config.recipe), seconds, keep: true, ...more },
});

export const LATE = gettext("Someone else took that task, so your work is kept for a validator to compare.");

const hasShapes = (work: Workspace) =>
  isGrading(work) || work.visible.some(({ status }) => status !== "gone");

const submit: Ending = {
  label: gettext("Submit"),
  primary: true,
  offered: hasShapes,
  obstacle: unfinished,
  prompt: doubts,
  request: (work) => submission(work),
  done: {
    otherwise: gettext("Submitted for review. Thank you!"),
    accepted: gettext("Submitted and accepted. Thank you!"),
    late: LATE,
  },
};

function verdict(name: Verdict, label: string, done: string, withEdits = false) {
  return {
    label,
    key: withEdits
      ? "J"
      : { accept: "J", confirm: "J", fix: "J", return: "U", overturn: "U", escalate: "M" }[name],
    request({ doc, comment, pins, config }: Workspace) {
      const { labels, gone, unsure } = answerOf(doc, config.recipe);
      return {
        path: "review/",
        body: { verdict: name, comment: comment.trim(), pins, ...(withEdits && { labels, gone, unsure }) },
      };
    },
    done: { otherwise: done },
  };
}

const isEdited = (work: Workspace) => work.edited;
const isUntouched = (work: Workspace) => !work.edited;
/** Only late work has brought the task back to a validator. */
const isReviewed = (work: Workspace) => work.assignment.review !== null;
const isEscalated = (work: Workspace) => work.assignment.review?.verdict === "escalate";
const whileDrawing = (work: Workspace) => (work.drawing || work.typed ? invalid(work) : null);
const OVERTURNED = gettext("Review overturned.");

export const ENDINGS: Record<Purpose, readonly Ending[]> = {
  map: [
    submit,
    { ...submit, label: gettext("Nothing here"), primary: false, offered: (work) => !hasShapes(work) },
  ],
  review: [
    {
      ...verdict("escalate", gettext("Ask an expert"), gettext("Passed to an expert.")),
      offered: (work) => isUntouched(work) && !isReviewed(work),
      obstacle: uncommented,
    },
    {
      ...verdict("return", gettext("Return"), gettext("Task returned with your comment.")),
      offered: (work) => !isReviewed(work),
      obstacle: uncommented,
      prompt: (work) =>
        work.edited
          ? { text: gettext("Returning the task drops your edits."), yes: gettext("Return without my edits") }
          : null,
    },
    {
      ...verdict("accept", gettext("Accept"), gettext("Task accepted.")),
      primary: true,
      offered: (work) => isUntouched(work) && !isReviewed(work),
      obstacle: whileDrawing,
    },
    {
      ...verdict("accept", gettext("Keep as it is"), gettext("The late work is set aside.")),
      primary: true,
      offered: (work) => isUntouched(work) && isReviewed(work),
      obstacle: whileDrawing,
    },
    {
      ...verdict("fix", gettext("Save fix"), gettext("Fix saved."), true),
      primary: true,
      offered: isEdited,
      obstacle: unfinished,
    },
  ],
  audit: [
    // To the hub, an escalation is an acceptance that awaits an expert's word.
    ...[false, true].flatMap((escalated): Ending[] => {
      const offered = (work: Workspace) => isUntouched(work) && isEscalated(work) === escalated;
      const against = escalated
        ? verdict("overturn", gettext("Return"), gettext("Task returned with your comment."))
        : verdict("overturn", gettext("Overturn"), OVERTURNED);
      const inFavour = escalated
        ? verdict("confirm", gettext("Accept"), gettext("Task accepted."))
        : verdict("confirm", gettext("Confirm"), gettext("Review confirmed."));
      return [
        { ...against, offered, obstacle: uncommented },
        { ...inFavour, offered, primary: true, obstacle: whileDrawing },
      ];
    }),
    {
      ...verdict("overturn", gettext("Overturn with my edits"), OVERTURNED, true),
      primary: true,
      offered: isEdited,
      obstacle: (work) => unfinished(work) ?? uncommented(work),
    },
  ],
};

/** What an expert's overturn would do to the task. */
export function overturnOutcome({ assignment, edited }: Workspace): string {
  if (edited) return gettext("Overturning accepts your edited shapes. Undo them to confirm instead.");
  return {
    accept: gettext("Overturning sends this task back to be mapped again."),
    fix: gettext("Overturning drops the fix and accepts the mapper's original."),
    return: gettext("Overturning accepts the mapper's original."),
    escalate: "",
  }[assignment.review?.verdict as ReviewVerdict];
}
