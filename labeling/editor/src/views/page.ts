import { problemsIn } from "../checks/all";
import type { Doc } from "../document/document";
import { byId, setText } from "../dom";
import type { EditorConfig } from "../hub/protocol";
import { strings } from "../strings";
import * as commands from "../work/commands";
import { ENDINGS, type Obstacle } from "../work/endings";
import type { Flow, Screen, Vacancy } from "../work/flow";
import type { Workspace } from "../work/workspace";
import { Buttons } from "./buttons";
import { hintFor } from "./hint";
import { listenForKeys, listKeys } from "./keyboard";
import { MapView } from "./map-view";
import { announce, ask } from "./messages";
import { renderPanel } from "./panel";

const names = strings.commands;

/** Joins the template, the map and the keyboard to whichever task is open. */
export class Page implements Screen {
  readonly announce = announce;
  readonly ask = ask;

  private work: Workspace | null = null;
  /** The document that the shown error is about. */
  private objectedTo: Doc | null = null;
  private readonly main = byId("workspace");
  private readonly comment = byId<HTMLTextAreaElement>("comment");
  private readonly map: MapView;
  private readonly buttons = new Buttons((command) => this.active && command.run(this.active));

  constructor(private readonly config: EditorConfig) {
    this.map = new MapView(byId("editor-map"), config);
    byId("instructions").textContent = config.recipe.instructions;
    byId("label-swatch").style.color = config.recipe.classes[0].colour;
    this.comment.addEventListener("input", () => {
      if (!this.work) return;
      this.work.comment = this.comment.value;
      this.objectedTo = null;
      this.work.changed();
    });
  }

  /** Makes the buttons and keys, some of which drive the flow. */
  connect(flow: Flow): void {
    const endings = ENDINGS[this.config.purpose].map((ending): commands.Command => ({
      label: ending.label,
      primary: ending.primary,
      final: true,
      keys: ending.primary || this.config.purpose === "map" ? ["Mod+Enter"] : [],
      available: (work) => ending.offered(work),
      run: (work) => void flow.finish(work, ending),
    }));
    const zooming: commands.Command[] = [
      { label: names.zoomIn, keys: ["+", "="], icon: "plus", run: () => this.map.zoomBy(1) },
      { label: names.zoomOut, keys: ["-"], icon: "minus", run: () => this.map.zoomBy(-1) },
      { label: names.fit, keys: ["F"], icon: "fit", run: (work) => this.map.fit(work) },
    ];
    const general: commands.Command[] = [
      {
        label: names.help,
        keys: ["?"],
        available: () => matchMedia("(any-pointer: fine), (min-width: 721px)").matches,
        run: () => byId<HTMLDialogElement>("keys").showModal(),
      },
      { label: names.giveBack, run: (work) => void flow.giveBack(work) },
    ];
    const showProblem: commands.Command = {
      label: names.showProblem,
      run: (work) => work.pick(problemsIn(work.doc)[0].shapeId),
    };
    const classes = commands.classCommands(this.config.recipe);
    byId("classes").hidden = !classes.length;

    const slots: [id: string, commands.Command[], className: string, "hidden" | "disabled"][] = [
      ["tool-buttons", commands.tools, "tool", "disabled"],
      ["tool-buttons", [commands.traceTool], "tool", "hidden"],
      ["undo-buttons", commands.undoing, "tool", "disabled"],
      ["step-buttons", [...commands.stepping, commands.hide], "tool", "disabled"],
      ["selection-buttons", commands.onSelection, "button small", "hidden"],
      ["footprint-buttons", commands.onFootprints, "button small", "hidden"],
      ["suggestion-buttons", commands.onSuggestions, "button small", "hidden"],
      ["problem-buttons", [showProblem], "button small", "hidden"],
      ["class-buttons", classes, "button small", "hidden"],
      ["zoom-buttons", zooming, "map-button", "hidden"],
      ["ending-buttons", endings, "button", "hidden"],
      ["general-buttons", general, "button small", "hidden"],
    ];
    for (const [id, ...rest] of slots) this.buttons.add(byId(id), ...rest);
    const all = [...slots.flatMap(([, slot]) => slot), commands.deselect];
    listenForKeys(all, () => this.active);
    listKeys(all);
  }

  show(work: Workspace): void {
    if (work !== this.work) {
      this.work = work;
      this.comment.value = work.comment;
      this.reveal(this.main);
      byId("cards").scrollTop = 0;
    }
    if (work.doc !== this.objectedTo) setText(byId("objection"), "");
    setText(byId("hint"), hintFor(work));
    byId("selection").hidden = !work.selected && !work.drawing;
    this.buttons.render(work);
    renderPanel(work);
    this.map.show(work);
  }

  showVacancy(vacancy: Vacancy): void {
    this.work = null;
    byId("task-name").textContent = "";
    byId("vacancy-title").textContent = vacancy.title;
    byId("vacancy-detail").textContent = vacancy.detail;
    byId("vacancy-retry").textContent = vacancy.retryLabel;
    byId("vacancy-retry").onclick = () => vacancy.retry();
    this.reveal(byId("vacancy"));
  }

  setBusy(busy: boolean): void {
    this.main.inert = busy;
    if (!busy) this.map.focus();
  }

  object({ message, shapeId, needsComment }: Obstacle): void {
    if (shapeId) this.work?.pick(shapeId);
    this.objectedTo = this.work?.doc ?? null;
    setText(byId("objection"), message);
    if (needsComment) this.comment.focus();
  }

  /** The task that buttons and keys act on, unless the page is waiting for the hub or for an answer. */
  private get active(): Workspace | null {
    return this.main.inert || document.querySelector("dialog[open]") ? null : this.work;
  }

  private reveal(shown: HTMLElement): void {
    for (const part of [byId("loading"), byId("vacancy"), this.main]) part.hidden = part !== shown;
    byId("general-buttons").hidden = shown !== this.main;
  }
}
