/** The ways out of a task that cannot be finished. None of them loses what was done. */
import type { Purpose } from "../hub/protocol";
import { gettext } from "../i18n";
import { invalid, LATE, submission, type Ending } from "./endings";
import type { Reply } from "./screen";
import type { Workspace } from "./workspace";

const always = () => true;
const RELEASE = { path: "release/", body: {} };

const badImagery: Ending = {
  label: gettext("Bad imagery"),
  offered: ({ config }) => Boolean(config.imagery),
  obstacle: invalid,
  prompt: () => ({
    text: gettext("Is the imagery too poor to do this task? Nobody will take it for empty ground."),
    field: gettext("What is wrong? For example: cloud, blur, darkness"),
    yes: gettext("Yes, it is too poor"),
  }),
  request: (work, reply) => submission(work, { ending: "bad_imagery", comment: reply?.text }),
  done: { otherwise: gettext("Marked as bad imagery. Thank you!"), late: LATE },
};

const split: Ending = {
  label: gettext("Too much: split"),
  offered: ({ assignment }) => assignment.can_split,
  obstacle: invalid,
  prompt: () => ({
    text: gettext("The task becomes four smaller ones, and what you have done stays in them."),
    yes: gettext("Split the task"),
  }),
  request: (work) => submission(work, { ending: "split" }),
  done: { otherwise: gettext("The task is split. Here is a part of it."), late: LATE },
  staysNear: true,
};

const leavesWork = (work: Workspace, reply?: Reply) =>
  work.edited && work.assignment.can_leave_work && reply?.choice !== "other";

const giveBack: Ending = {
  label: gettext("Give back"),
  leaves: true,
  offered: always,
  obstacle: (work, reply) => (reply && leavesWork(work, reply) ? invalid(work) : null),
  prompt(work) {
    if (!work.edited) return null;
    if (!work.assignment.can_leave_work) {
      return {
        text: gettext("Giving the task back drops your edits."),
        yes: gettext("Give back and drop them"),
      };
    }
    return {
      text: gettext("The next mapper can go on from what you have done."),
      yes: gettext("Leave them my work"),
      other: gettext("Drop my work"),
    };
  },
  request: (work, reply) => (leavesWork(work, reply) ? submission(work, { ending: "give_back" }) : RELEASE),
  done: { otherwise: "" },
};

export const EXITS: Record<Purpose, readonly Ending[]> = {
  map: [badImagery, split, giveBack],
  review: [giveBack],
  audit: [giveBack],
};
