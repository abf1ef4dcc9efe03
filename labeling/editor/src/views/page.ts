import type { Command } from "../commands/command";
import { remark, stockReasons } from "../commands/remarking";
import type { Doc } from "../document/document";
import { byId, setText } from "../dom";
import type { Assignment, WorkConfig } from "../hub/protocol";
import type { Unreachable } from "../hub/requests";
import { gettext } from "../i18n";
import type { Conductor, Obstacle, Screen, Vacancy } from "../work/screen";
import type { Workspace } from "../work/workspace";
import { Buttons } from "./buttons";
import { endingCommands } from "./ending-commands";
import { listKeys } from "./key-list";
import { listenForKeys } from "./keyboard";
import { closeMenus, connectMenus } from "./menus";
import { announce, prompt, showTrouble } from "./messages";
import { News } from "./news";
import { renderPanel } from "./panel";
import type { Slot, Stage } from "./stage";

const MOST_PINNED = 300;

/** Joins the template, the stage and the keyboard to whichever task is open. */
export class Page implements Screen {
  readonly announce = announce;
  readonly prompt = prompt;
  readonly news = new News();

  private work: Workspace | null = null;
  /** The document that the shown error is about. */
  private objectedTo: Doc | null = null;
  private isBusy = false;
  private wasCutOff = false;
  private readonly main = byId("workspace");
  private readonly comment = byId<HTMLTextAreaElement>("comment");
  private readonly buttons = new Buttons((command, byPointer) => {
    // After a click, Enter should finish the shape, and not press that button again.
    if (byPointer) this.stage.focus();
    if (this.active) command.run(this.active);
  });

  constructor(
    private readonly config: WorkConfig,
    private readonly stage: Stage,
  ) {
    connectMenus();
    this.comment.addEventListener("input", () => {
      if (!this.work) return;
      this.work.comment = this.comment.value;
      this.objectedTo = null;
      this.work.changed();
    });
  }

  /** Makes the buttons and keys. `exits` go in the bar at the top. */
  connect(conductor: Conductor, exits: readonly Command[]): void {
    const help: Command = {
      label: gettext("Keys"),
      keys: ["?"],
      available: () => matchMedia("(any-pointer: fine), (min-width: 721px)").matches,
      run: () => byId<HTMLDialogElement>("keys").showModal(),
    };
    const slots: Slot[] = [
      ...this.stage.slots,
      { topic: gettext("The task"), parent: byId("reason-buttons"), commands: this.remarking() },
      {
        topic: gettext("The task"),
        parent: byId("ending-buttons"),
        commands: endingCommands(this.config.purpose, conductor),
        className: "button",
      },
      { topic: gettext("The task"), parent: byId("general-buttons"), commands: [...exits, help] },
    ];
    for (const slot of slots) this.buttons.add(slot);
    const all = [...new Set(slots.flatMap(({ commands }) => commands))];
    listenForKeys(all, () => this.active);
    listKeys(slots);
  }

  show(work: Workspace): void {
    if (work !== this.work) {
      this.work = work;
      this.reveal(this.main);
      byId("cards").scrollTop = 0;
    }
    if (this.comment.value !== work.comment) this.comment.value = work.comment;
    this.news.render(work.assignment.feedback, work.assignment.announcements);
    this.news.tell(work.assignment);
    if (work.doc !== this.objectedTo || (work.intended && (work.pins.length || work.comment)))
      setText(byId("objection"), "");
    this.buttons.render(work);
    renderPanel(work);
    this.stage.show(work);
  }

  showVacancy(vacancy: Vacancy): void {
    this.work = null;
    byId("task-name").textContent = "";
    setText(byId("vacancy-title"), vacancy.title);
    setText(byId("vacancy-detail"), vacancy.detail);
    setText(byId("vacancy-retry"), vacancy.retryLabel);
    byId("vacancy-retry").onclick = () => vacancy.retry();
    this.reveal(byId("vacancy"));
  }

  showTrouble(cause: Unreachable | null, waiting: number): void {
    showTrouble(cause, waiting);
    if (this.wasCutOff && !cause) this.stage.reconnected();
    this.wasCutOff = cause !== null;
  }

  setBusy(busy: boolean): void {
    this.isBusy = busy;
    this.main.setAttribute("aria-busy", String(busy));
    closeMenus();
    if (!busy) this.stage.focus();
  }

  object({ message, shapeId, needsComment }: Obstacle): void {
    if (shapeId) this.work?.pick(shapeId);
    this.objectedTo = this.work?.doc ?? null;
    setText(byId("objection"), message);
    if (needsComment) this.comment.focus();
  }

  prepare(assignment: Assignment): void {
    this.stage.prepare(assignment);
  }

  private remarking(): Command[] {
    const pin = async (work: Workspace) => {
      const text = gettext("The mapper will see it on the selected shape.");
      const reply = await prompt({
        text,
        field: gettext("Comment"),
        needsText: true,
        yes: gettext("Pin it"),
      });
      if (reply) remark(work, reply.text.slice(0, MOST_PINNED));
    };
    const own: Command = {
      label: gettext("Pin a comment"),
      keys: ["Z"],
      available: (work) => work.selection.length > 0,
      run: (work) => void pin(work),
    };
    return this.config.purpose === "map" ? [] : [...stockReasons(this.config.recipe), own];
  }

  /** The task that buttons and keys act on, unless the page is waiting for the hub or for an answer. */
  private get active(): Workspace | null {
    return this.isBusy || document.querySelector("dialog[open]") ? null : this.work;
  }

  private reveal(shown: HTMLElement): void {
    for (const part of [byId("loading"), byId("vacancy"), this.main]) part.hidden = part !== shown;
    byId("general-buttons").hidden = shown !== this.main;
  }
}
