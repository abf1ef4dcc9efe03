/** What reaches a mapper at work: reviews of their tasks, answers and announcements. */
import { button, byId, element } from "../dom";
import type { Assignment, Feedback, Pin } from "../hub/protocol";
import { gettext } from "../i18n";
import { lastOf } from "../memoise";
import { announce, prompt } from "./messages";

export interface Disputer {
  readonly projectUrl: string;
  dispute(feedback: Feedback, comment: string): Promise<void>;
}

export const pinList = (pins: readonly Pin[]) => pins.map(({ text }) => element("li", "", text));

export class News {
  disputer: Disputer | null = null;
  private heard: Set<string> | null = null;
  private shown = "";

  readonly render = lastOf((feedback: readonly Feedback[], announcements: readonly string[]): void => {
    // Each renewal brings new lists, and redrawing the same ones would take the focus from a button.
    if (this.shown === (this.shown = JSON.stringify([feedback, announcements]))) return;
    byId("announcements").hidden = !announcements.length;
    byId("announcement-list").replaceChildren(...announcements.map((text) => element("li", "", text)));
    byId("feedback").hidden = !feedback.length;
    byId("feedback-list").replaceChildren(...feedback.map((one) => this.entry(one)));
  });

  /** Says what has come since the page opened, once. */
  tell({ feedback, announcements, questions }: Assignment): void {
    const items = [
      ...questions
        .filter(({ answer }) => answer)
        .map(({ key }) => [key, gettext("A validator has answered.")]),
      ...feedback.map(({ id, task, summary }) => [
        `review ${id}`,
        gettext("Task %(id)s: %(state)s", { id: task, state: summary }),
      ]),
      ...announcements.map((text) => [text, text]),
    ];
    const fresh = items.filter(([key]) => this.heard?.has(key) === false);
    this.heard ??= new Set();
    for (const [key] of items) this.heard.add(key);
    if (fresh.length) announce(fresh[fresh.length - 1][1]);
  }

  private entry(feedback: Feedback): HTMLElement {
    const { task, submission, summary, comment, pins, can_dispute } = feedback;
    const link = Object.assign(element("a", "", gettext("See the changes")), {
      href: `${this.disputer?.projectUrl}tasks/${task}/?submission=${submission}`,
      target: "_blank",
    });
    const dispute = async () => {
      const text = gettext("An expert will compare your work with the review.");
      const reply = await prompt({
        text,
        field: gettext("Why is the review wrong?"),
        needsText: true,
        yes: gettext("Send"),
      });
      if (reply) await this.disputer?.dispute(feedback, reply.text);
    };
    return element(
      "li",
      "",
      element("strong", "", gettext("Task %(id)s: %(state)s", { id: task, state: summary })),
      element("p", "editor-prose optional", comment),
      element("ol", "optional", ...pinList(pins)),
      element(
        "p",
        "buttons",
        link,
        can_dispute ? button("button small", () => void dispute(), gettext("Dispute")) : "",
      ),
    );
  }
}
