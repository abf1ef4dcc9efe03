import type { Command } from "../commands/command";
import { byId, element } from "../dom";
import type { Question } from "../hub/protocol";
import { gettext } from "../i18n";
import { lastOf } from "../memoise";
import type { Flow } from "../work/flow";
import type { Workspace } from "../work/workspace";
import { prompt } from "./messages";

export function asking(flow: Flow): Command {
  async function ask(work: Workspace): Promise<void> {
    const reply = await prompt({
      text: work.selected
        ? gettext("A validator will see your question with the selected shape. You can carry on meanwhile.")
        : gettext("A validator will see your question with this task. You can carry on meanwhile."),
      field: gettext("Your question"),
      needsText: true,
      yes: gettext("Send"),
    });
    if (reply) await flow.ask(work, reply.text);
  }
  return { label: gettext("Ask a validator"), run: (work) => void ask(work) };
}

function entry({ task, text, answer, answered_by }: Question, here: number): HTMLElement {
  const asked = task === here ? text : gettext("Task %(id)s: %(question)s", { id: task, question: text });
  const reply = answer
    ? element("p", "editor-prose", element("strong", "", `${answered_by ?? "…"}: `), answer)
    : element("p", "muted", gettext("No answer yet."));
  return element("li", "", element("blockquote", "", asked), reply);
}

export const renderQuestions = lastOf((questions: readonly Question[], here: number): void => {
  byId("questions").hidden = !questions.length;
  byId("question-list").replaceChildren(...questions.map((question) => entry(question, here)));
});
