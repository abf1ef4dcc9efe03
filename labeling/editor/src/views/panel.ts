import { addMissing, useInstead } from "../actions/late";
import { withStatus } from "../document/document";
import { button, byId, element, setText } from "../dom";
import type { Assignment, Pin, ReviewVerdict, Submission } from "../hub/protocol";
import { gettext, ngettext } from "../i18n";
import { lastOf } from "../memoise";
import { changesToSubmission } from "../work/comparison";
import { overturnOutcome } from "../work/endings";
import type { Workspace } from "../work/workspace";
import { pinList } from "./news";
import { renderQuestions } from "./questions";

/** Shows a card under the given title, or hides it when there is none. */
export function card(id: string, title: string | false): void {
  byId(id).hidden = !title;
  setText(byId(`${id}-title`), title || "");
}

const nameOf = (person: string | null) => person ?? gettext("a former member");

function reviewTitle({ config, assignment: { review } }: Workspace): string | false {
  if (!review) return false;
  const who = { reviewer: nameOf(review.reviewer) };
  const titles = {
    accept: gettext("%(reviewer)s accepted this task", who),
    fix: gettext("%(reviewer)s fixed this task", who),
    return: gettext("%(reviewer)s returned this task", who),
    escalate: gettext("%(reviewer)s asks for your verdict", who),
  };
  return titles[config.purpose === "map" ? "return" : (review.verdict as ReviewVerdict)] ?? titles.fix;
}

function differences(work: Workspace): string {
  const { added, changed, removed } = changesToSubmission(work);
  return [
    added.length && ngettext("%(count)s added (+)", "%(count)s added (+)", added.length),
    changed.length && ngettext("%(count)s changed (~)", "%(count)s changed (~)", changed.length),
    removed.length && ngettext("%(count)s removed (−)", "%(count)s removed (−)", removed.length),
  ]
    .filter(Boolean)
    .join(", ");
}

export function tallyOf({ doc, config: { recipe } }: Workspace): string {
  const count = withStatus(doc, "label").length;
  const things = count === 1 ? recipe.thing : recipe.things;
  return recipe.shape === "line"
    ? gettext("%(count)s %(things)s traced", { count, things })
    : gettext("%(count)s %(things)s outlined", { count, things });
}

const renderLateWork = lastOf((work: Workspace, late: readonly Submission[]): void => {
  const entry = (one: Submission) => {
    const text = ngettext(
      "%(author)s sent %(count)s label.",
      "%(author)s sent %(count)s labels.",
      one.labels.length,
      {
        author: nameOf(one.author),
      },
    );
    const use = button("button small", () => work.perform(useInstead(one)), gettext("Use theirs instead"));
    const add = button("button small", () => work.perform(addMissing(one)), gettext("Add what is missing"));
    return element("div", "buttons", element("p", "", text), use, add);
  };
  byId("late").hidden = !late.length;
  byId("late-list").replaceChildren(...late.map(entry));
});

const renderNotes = lastOf(({ notes, review, votes }: Assignment): void => {
  byId("notes").hidden = !notes.length;
  byId("note-list").replaceChildren(...notes.map((note) => element("li", "", note)));
  byId("votes-note").hidden = !votes.length;
  byId("review-pins").replaceChildren(...pinList(review?.pins ?? []));
});

const renderPins = lastOf((work: Workspace, pins: readonly Pin[]): void => {
  const entry = (pin: Pin) => {
    const remove = () => {
      work.pins = pins.filter((other) => other !== pin);
      work.changed();
    };
    return element("li", "", `${pin.text} `, button("button small", remove, gettext("Remove it")));
  };
  byId("pin-list").replaceChildren(...pins.map(entry));
  byId<HTMLOListElement>("pin-list").start = (work.assignment.review?.pins.length ?? 0) + 1;
});

/** Writes the state of the task into the page around the map. */
export function renderPanel(work: Workspace): void {
  const { config, assignment } = work;
  const { submission, task } = assignment;
  const author = submission?.author;

  setText(byId("task-name"), task.id ? gettext("Task %(id)s", { id: task.id }) : "");
  setText(byId("author"), author ? gettext("Mapped by %(author)s", { author }) : "");
  setText(byId("outcome"), config.purpose === "audit" ? overturnOutcome(work) : "");
  byId("lease-lost").hidden = !work.leaseLost;
  byId("unusable").hidden = submission?.kind !== "unusable";
  setText(byId("unusable-comment"), submission?.comment ?? "");
  card("review", reviewTitle(work));
  setText(byId("review-comment"), assignment.review?.comment ?? "");
  card("changes", differences(work));
  renderLateWork(work, assignment.late);
  renderNotes(assignment);
  renderPins(work, work.pins);
  renderQuestions(assignment.questions, task.id);
}
