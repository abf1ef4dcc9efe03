import { classify } from "../actions/classify";
import { draw } from "../actions/draw";
import { offer } from "../actions/offer";
import { sameWork } from "../document/differences";
import { startingDoc, suggestionShape, type Action, type Doc, type Shape } from "../document/document";
import * as histories from "../document/history";
import { stepFrom } from "../document/stepping";
import type { Corner } from "../geometry/corners";
import { project } from "../geometry/mercator";
import { boundsOf, isNear, outlineOf, type Geometry, type Outline } from "../geometry/outline";
import type { Point, Ring } from "../geometry/plane";
import { snap } from "../geometry/snapping";
import type { HubClient } from "../hub/client";
import type { Assignment, Click, EditorConfig, Suggestion } from "../hub/protocol";
import { memoise } from "../memoise";
import { TOOLS, type ToolName } from "../tools/all";
import type { Bench, Pointer, Tool } from "../tools/tool";

/** Snapping pulls from less far than a handle is grabbed, or it would close the alleys between houses. */
const SNAP_SHARE = 0.6;
/** No traced outline reaches further from its first click than this share of a task's width. */
const TRACE_SHARE = 0.6;

/** One task as it is being edited: its history, the selection and the tool in hand. */
export class Workspace implements Bench {
  history: histories.History;
  toolName: ToolName = "select";
  tool: Tool = new TOOLS.select(this);
  corner: Corner | null = null;
  className: string;
  comment = "";
  seconds = 0;
  hidden = false;
  leaseLost = false;
  /** Whether the editor chose the selection, as with Next, rather than a click on the map. */
  picked = false;

  private selectedId: string | null = null;
  private readonly differsFromStart: (doc: Doc) => boolean;

  constructor(
    readonly config: EditorConfig,
    readonly assignment: Assignment,
    private readonly hub: Pick<HubClient, "trace">,
    readonly changed: () => void,
  ) {
    this.className = config.recipe.classes[0].name;
    const start = startingDoc(assignment, this.className);
    this.history = histories.begin(start);
    this.differsFromStart = memoise((doc) => !sameWork(start, doc));
  }

  get doc(): Doc {
    return this.history.present;
  }

  get task(): Outline {
    return outlineOf(this.assignment.task.geometry);
  }

  get edited(): boolean {
    return this.differsFromStart(this.doc);
  }

  get drawing(): boolean {
    return this.tool.placed.length > 0;
  }

  get selected(): Shape | null {
    return this.doc.find(({ id, status }) => id === this.selectedId && status !== "rejected") ?? null;
  }

  select(id: string | null, corner?: Corner): void {
    this.picked &&= id === this.selectedId;
    this.selectedId = id;
    this.corner = corner ?? null;
    this.changed();
  }

  /** Selects a shape ready for editing, whichever tool was in hand. */
  pick(id: string | null): void {
    [this.selectedId, this.picked] = [id, true];
    this.use("select");
  }

  step(direction: 1 | -1): void {
    this.pick(stepFrom(this.doc, this.task, this.selectedId, direction)?.id ?? null);
  }

  use(toolName: ToolName): void {
    this.toolName = toolName;
    this.tool = new TOOLS[toolName](this);
    this.corner = null;
    this.hide(false);
  }

  hide(hidden: boolean): void {
    this.hidden = hidden;
    this.changed();
  }

  perform(action: Action): void {
    this.moveTo(histories.perform(this.history, action));
  }

  undo(): void {
    this.moveTo(histories.undo(this.history));
  }

  redo(): void {
    this.moveTo(histories.redo(this.history));
  }

  addLabel(ring: Ring): void {
    const taken = new Set(this.doc.map(({ id }) => id));
    let number = this.doc.length;
    while (taken.has(`drawn-${number}`)) number++;
    this.perform(draw(`drawn-${number}`, ring, this.className));
    this.select(`drawn-${number}`);
  }

  /** Sets the class of the selected shape, and of those drawn from now on. */
  chooseClass(name: string): void {
    this.className = name;
    if (this.selected && this.selected.status !== "gone") this.perform(classify(this.selected.id, name));
    else this.changed();
  }

  /** Takes suggestions on a task that had none, and says how many. */
  receive(suggestions: readonly Suggestion[]): number {
    const hadSome = this.doc.some(({ from, traced }) => from.suggestion !== undefined && !traced);
    if (!suggestions.length || hadSome) return 0;
    const before = this.doc.length;
    const mapped = this.doc.filter(({ status }) => status !== "gone");
    this.moveTo(histories.rewrite(this.history, offer(suggestions.map(suggestionShape), mapped)));
    return this.doc.length - before;
  }

  snap(pointer: Pointer, except?: string): Point | null {
    if (!pointer.snapping || this.hidden) return null;
    return snap(pointer.at, this.mapped(except).map(outlineOf), pointer.reach * SNAP_SHARE);
  }

  async trace(clicks: readonly Click[], except?: string): Promise<Suggestion[]> {
    const [west, , east] = boundsOf(this.task);
    const avoid = this.mapped(except).filter((geometry) =>
      clicks.some(({ at }) =>
        isNear(boundsOf(outlineOf(geometry)), project(at), TRACE_SHARE * (east - west)),
      ),
    );
    const request = { clicks, avoid, class_name: this.className };
    return (await this.hub.trace(this.assignment.lease, request)).outlines;
  }

  /** The labels and footprints of this task and its neighbours. */
  private mapped(except?: string): Geometry[] {
    const own = this.doc.filter(
      ({ id, status }) => id !== except && (status === "label" || status === "footprint"),
    );
    return [...own, ...this.assignment.neighbours].map(({ geometry }) => geometry);
  }

  private moveTo(history: histories.History): void {
    this.history = history;
    this.corner = null;
    this.changed();
  }
}
