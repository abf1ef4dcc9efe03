import { button, element, setText } from "../dom";
import { gettext } from "../i18n";
import { sizeText, type Known } from "./choosing";

/** A paused upload was begun before a reload, after which a page may not read the file until it is chosen. */
export type State = "waiting" | "sending" | "paused" | "refused" | "done";

/** One file in the list under a file field. */
export class Row {
  state: State = "waiting";
  arrived = 0;
  file?: File;
  readonly removal = new AbortController();
  readonly element: HTMLLIElement;
  private readonly amount = element("span", "muted");
  private readonly bar = element("progress", "wide");
  private readonly problem = element("p", "wide problem");
  private readonly retry: HTMLButtonElement;

  constructor(
    readonly facts: Known,
    actions: { remove(row: Row): void; retry(row: Row): void },
  ) {
    const remove = button("button small", () => actions.remove(this), gettext("Remove"));
    remove.ariaLabel = gettext("Remove %(file)s", { file: facts.name });
    this.retry = button("button small", () => actions.retry(this), gettext("Try again"));
    this.bar.ariaLabel = facts.name;
    this.bar.max = facts.size || 1;
    this.problem.setAttribute("role", "alert");
    const name = element("span", "", facts.name);
    this.element = element("li", "", name, this.amount, this.retry, remove, this.bar, this.problem);
  }

  show(state: State, problem = ""): void {
    this.state = state;
    const [arrived, size] = [this.arrived, this.facts.size].map((bytes) =>
      sizeText(bytes, document.documentElement.lang),
    );
    const amount =
      state === "done"
        ? gettext("%(size)s, uploaded", { size })
        : gettext("%(arrived)s of %(size)s", { arrived, size });
    setText(this.amount, amount);
    setText(this.problem, problem);
    this.problem.hidden = !problem;
    this.bar.value = this.arrived;
    this.bar.hidden = state !== "sending" && state !== "paused";
    this.retry.hidden = state !== "refused";
  }
}
