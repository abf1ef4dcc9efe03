import {
  accepting,
  discarding,
  onFootprints,
  onSuggestions,
  setConfidence,
  sliding,
  stepping,
} from "../commands/answering";
import { hiding, type Command } from "../commands/command";
import { describing } from "../commands/describing";
import { toolCommands, undoing, whileDrawing } from "../commands/drawing";
import { byKeyboard, reshaping } from "../commands/editing";
import { fixing, mending, selectedProblem } from "../commands/mending";
import { byId, element, setText } from "../dom";
import type { Assignment, WorkConfig } from "../hub/protocol";
import { gettext } from "../i18n";
import { connectLighting } from "../views/lighting";
import type { Slot, Stage } from "../views/stage";
import type { Workspace } from "../work/workspace";
import { renderCards } from "./cards";
import { hintFor } from "./hint";
import { MapView } from "./map-view";

/** The same as the card's button, but beside the shape that it is about. */
const fixingSelected: Command = {
  ...fixing,
  unlisted: true,
  available: (work) => !work.drawing && !work.tool.isPassing && selectedProblem(work) !== undefined,
};

/** The map with its tools, for outlines, lines and areas. */
export class TracingStage implements Stage {
  readonly slots: readonly Slot[];
  private readonly map: MapView;
  private work: Workspace | null = null;

  constructor(config: WorkConfig) {
    this.map = new MapView(byId("editor-map"), config);
    connectLighting();
    byId("label-swatch").style.color = config.recipe.classes[0].colour;
    const slider = byId<HTMLInputElement>("confidence");
    slider.addEventListener("input", () => this.work && setConfidence(this.work, slider.valueAsNumber / 100));

    const viewing: Command[] = [
      { label: gettext("Zoom in"), keys: ["+", "="], name: "plus", run: () => this.map.zoomBy(1) },
      { label: gettext("Zoom out"), keys: ["-"], name: "minus", run: () => this.map.zoomBy(-1) },
      { label: gettext("Fit task"), keys: ["F"], name: "fit", run: (work) => this.map.fit(work) },
      hiding(gettext("Hide")),
    ];
    const { classes, attributes } = describing(config.recipe);
    byId("classes").hidden = !classes.length;
    byId("attributes").hidden = !attributes.length;
    const [drawing, checking, editing, details, view] = [
      gettext("Drawing"),
      gettext("Footprints and suggestions"),
      gettext("Selected shapes"),
      gettext("Classes and details"),
      gettext("The view"),
    ];
    const [tools, steps, selection] = ["tool-buttons", "step-buttons", "selection-buttons"].map((id) =>
      byId(id),
    );
    const lasting = { parent: steps, className: "tool", unavailable: "disabled" } as const;
    const slots: Slot[] = [
      { topic: drawing, parent: tools, commands: toolCommands(config), className: "tool" },
      { topic: drawing, commands: undoing, ...lasting },
      { topic: drawing, parent: selection, commands: whileDrawing },
      { topic: checking, commands: stepping, ...lasting },
      { topic: checking, parent: selection, commands: accepting },
      { topic: editing, parent: selection, commands: [fixingSelected, ...reshaping] },
      { topic: checking, parent: selection, commands: discarding },
      { topic: checking, parent: byId("footprint-buttons"), commands: onFootprints },
      { topic: checking, parent: byId("suggestion-buttons"), commands: onSuggestions },
      { topic: checking, commands: config.hasModel ? sliding : [] },
      { topic: editing, commands: byKeyboard },
      { topic: gettext("Problems"), parent: byId("problem-buttons"), commands: mending },
      { topic: details, parent: byId("class-buttons"), commands: classes },
      ...attributes.map(({ title, commands }): Slot => ({
        topic: details,
        parent: attributeRow(title),
        commands,
        unavailable: "disabled",
      })),
      { topic: view, parent: byId("view-buttons"), commands: viewing, className: "map-button" },
    ];
    const applies = ({ shapes }: Command) => shapes?.includes(config.recipe.shape) ?? true;
    this.slots = slots.map((slot) => ({ ...slot, commands: slot.commands.filter(applies) }));
  }

  show(work: Workspace): void {
    this.work = work;
    setText(byId("hint"), hintFor(work));
    byId("selection").hidden = !byId("selection-buttons").querySelector("button:not([hidden])");
    byId("selection").classList.toggle("drawing", work.drawing);
    renderCards(work);
    this.map.show(work);
  }

  focus(): void {
    this.map.focus();
  }

  prepare(assignment: Assignment): void {
    this.map.prepare(assignment);
  }

  reconnected(): void {
    this.map.reconnected();
  }
}

function attributeRow(title: string): HTMLElement {
  const row = element("div", "buttons");
  row.setAttribute("role", "group");
  row.setAttribute("aria-label", title);
  byId("attribute-rows").append(element("h3", "", title), row);
  return row;
}
