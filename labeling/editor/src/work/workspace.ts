import { draw } from "../actions/draw";
import { clearOf, offer } from "../actions/offer";
import { problemsIn } from "../checks/all";
import type { Problem, Setting } from "../checks/problem";
import { sameWork } from "../document/differences";
import {
  figureIn,
  idsOf,
  startingDoc,
  suggestingGrades,
  suggestionShape,
  type Action,
  type Doc,
  type Shape,
} from "../document/document";
import * as histories from "../document/history";
import { inSight } from "../document/picking";
import { stepFrom } from "../document/stepping";
import type { Corner } from "../geometry/corners";
import { boundsOf, figureOf, isNear, type Figure } from "../geometry/figure";
import { project } from "../geometry/mercator";
import type { Point } from "../geometry/plane";
import { snap } from "../geometry/snapping";
import type { HubClient } from "../hub/client";
import type { Assignment, Click, Pin, Suggestion, WorkConfig } from "../hub/protocol";
import type { Draft } from "../keeping/drafts";
import { lastOf, memoise } from "../memoise";
import { TOOLS, type ToolName } from "../tools/all";
import type { Bench, Pointer, Tool } from "../tools/tool";
import type { Coaching } from "./coaching";
import type { Ending } from "./endings";
import type { Preferences } from "./preferences";

/** Snapping pulls from less far than a handle is grabbed, or it would close the alleys between houses. */
const SNAP_SHARE = 0.6;
/** No traced outline reaches further from its first click than this share of a task's width. */
const TRACE_SHARE = 0.6;

const settingOf = memoise(({ task, other_tasks, neighbours }: Assignment): Setting => ({
  task: figureOf(task.geometry),
  otherTasks: other_tasks.map(figureOf),
  neighbours: neighbours.map(({ geometry, kind }) => ({ figure: figureOf(geometry), kind })),
}));

const mappedIn = memoise((doc: Doc) =>
  doc.filter(({ status }) => status === "label" || status === "footprint"),
);

/** One task as it is being edited: its history, the selection and the tool in hand. */
export class Workspace implements Bench {
  history: histories.History;
  toolName: ToolName = "select";
  tool: Tool = new TOOLS.select(this);
  corner: Corner | null = null;
  className: string;
  comment = "";
  pins: readonly Pin[] = [];
  /** The verdict that is waiting for its comment. */
  intended: Ending | null = null;
  seconds = 0;
  hidden = false;
  leaseLost = false;
  /** Whether the editor chose the selection, as with Next, rather than a click on the map. */
  picked = false;
  /** Says why the last command did nothing. It goes at the next change. */
  notice: string | null = null;
  /** A number that is being typed for the selected shape, and is not saved yet. */
  typed: string | null = null;
  /** Where the mouse is, while it is over the map. */
  hover: Point | null = null;
  /** The size of a screen pixel in the plane. */
  pixel = 0.1;
  coaching: Coaching | null = null;

  private selectedIds: readonly string[] = [];
  private start: Doc;
  private isRestored = false;
  private readonly isSameWork = lastOf(sameWork);
  private readonly sighted = lastOf(inSight);
  private readonly chosen = lastOf((shapes: Doc, ids: readonly string[]) => {
    const wanted = new Set(ids);
    return shapes.filter(({ id }) => wanted.has(id));
  });

  constructor(
    readonly config: WorkConfig,
    public assignment: Assignment,
    readonly preferences: Preferences,
    private readonly hub: Pick<HubClient, "trace">,
    readonly changed: () => void,
  ) {
    this.className = config.recipe.classes[0].name;
    this.start = startingDoc(assignment, this.className);
    this.history = histories.begin(this.start);
  }

  get doc(): Doc {
    return this.history.present;
  }

  get visible(): Doc {
    return this.sighted(this.doc, this.preferences.confidence);
  }

  get task(): Figure {
    return settingOf(this.assignment).task;
  }

  get isOfAreas(): boolean {
    return this.config.recipe.shape === "area";
  }

  get problems(): readonly Problem[] {
    return this.config.recipe.shape === "grade"
      ? []
      : problemsIn(this.doc, settingOf(this.assignment), this.isOfAreas);
  }

  /** Whether it would be handed in differently from how it came. */
  get edited(): boolean {
    return this.doc !== this.start && !this.isSameWork(this.start, this.doc);
  }

  /** Whether anything at all has been done that would be missed. */
  get begun(): boolean {
    return (
      this.isRestored ||
      this.history.past.length + this.history.future.length > 0 ||
      this.drawing ||
      this.typed !== null ||
      this.comment !== "" ||
      this.pins.length > 0
    );
  }

  get drawing(): boolean {
    return this.tool.placed.length > 0;
  }

  get selection(): readonly Shape[] {
    return this.chosen(this.visible, this.selectedIds);
  }

  get selected(): Shape | null {
    return this.selection.length === 1 ? this.selection[0] : null;
  }

  select(ids: readonly string[], corner?: Corner): void {
    this.picked &&= ids.length === 1 && ids[0] === this.selectedIds[0];
    [this.selectedIds, this.corner, this.notice] = [ids, corner ?? null, null];
    this.changed();
  }

  /** Selects a shape ready for editing, whichever tool was in hand. */
  pick(id: string | null): void {
    this.typed = null;
    this.putDown();
    [this.selectedIds, this.picked] = [id ? [id] : [], true];
    this.changed();
  }

  step(direction: 1 | -1): void {
    this.pick(
      stepFrom(this.doc, this.visible, this.task, this.selectedIds.at(-1) ?? null, direction)?.id ?? null,
    );
  }

  /** An outline that is under way is finished, and not lost, unless it is `cancelled`. */
  use(toolName: ToolName, cancelled = false): void {
    if (!cancelled && !this.tool.isPassing) this.tool.finish?.();
    this.toolName = toolName;
    this.tool = new TOOLS[toolName](this);
    this.corner = this.notice = null;
    this.hide(false);
  }

  putDown(): void {
    this.use("select");
  }

  hide(hidden: boolean): void {
    this.hidden = hidden;
    this.changed();
  }

  type(text: string): void {
    [this.typed, this.notice] = [this.selected ? text : null, null];
    this.changed();
  }

  tell(notice: string): void {
    this.notice = notice;
    this.changed();
  }

  perform(action: Action): boolean {
    const before = this.doc;
    this.moveTo(histories.perform(this.history, action));
    return this.doc !== before;
  }

  /** Performs an action, and selects the shapes that it adds. */
  add(action: Action): void {
    const known = new Set(idsOf(this.doc));
    this.history = histories.perform(this.history, action);
    this.select(idsOf(this.doc).filter((id) => !known.has(id)));
  }

  addLabel(figure: Figure): void {
    this.add(draw(figure, this.className));
  }

  undo(): void {
    this.moveTo(histories.undo(this.history));
  }

  redo(): void {
    this.moveTo(histories.redo(this.history));
  }

  restore({ history, comment, pins, seconds }: Draft): void {
    this.pins = pins;
    [this.history, this.comment, this.seconds, this.isRestored] = [history, comment, seconds, true];
  }

  /** Takes the task as it is now. Once work has begun, only what lies around the shapes is replaced. */
  refresh(assignment: Assignment): void {
    this.assignment = assignment;
    if (this.begun) {
      this.receive(assignment.suggestions);
    } else {
      const fresh = startingDoc(assignment, this.config.recipe.classes[0].name);
      if (JSON.stringify(fresh) !== JSON.stringify(this.start))
        this.history = histories.begin((this.start = fresh));
    }
    this.changed();
  }

  /** Takes suggestions on a task that had none, and says how many. */
  receive(suggestions: readonly Suggestion[]): number {
    if (this.config.recipe.shape === "grade") return this.receiveGrades(suggestions);
    const hadSome = this.doc.some(({ from, traced }) => from.suggestion !== undefined && !traced);
    if (!suggestions.length || hadSome) return 0;
    const fresh = clearOf(suggestions.map(suggestionShape), mappedIn(this.doc));
    this.moveTo(histories.rewrite(this.history, offer(fresh)));
    return fresh.length;
  }

  /** Lines and areas snap to the task's border too, where the neighbour's stretch begins. */
  snap(pointer: Pointer, except: readonly string[] = []): Point | null {
    if (!pointer.snapping || this.hidden) return null;
    const border = this.config.recipe.shape === "line" || this.isOfAreas ? [this.task] : [];
    const cut = this.tool.isPassing ? this.selection.map(figureIn) : [];
    return snap(pointer.at, [...this.mapped(except), ...cut, ...border], pointer.reach * SNAP_SHARE);
  }

  async trace(clicks: readonly Click[], except?: string): Promise<Suggestion[]> {
    const [west, , east] = boundsOf(this.task);
    const own = mappedIn(this.doc).filter(({ id }) => id !== except);
    const avoid = [...own, ...this.assignment.neighbours]
      .map(({ geometry }) => geometry)
      .filter((one) =>
        clicks.some(({ at }) => isNear(boundsOf(figureOf(one)), project(at), TRACE_SHARE * (east - west))),
      );
    const request = { clicks, avoid, class_name: this.className };
    return (await this.hub.trace(this.assignment.lease, request)).outlines;
  }

  private receiveGrades(suggestions: readonly Suggestion[]): number {
    const [before, history] = [this.doc, histories.rewrite(this.history, suggestingGrades(suggestions))];
    const count = history.present.filter((shape, index) => shape !== before[index]).length;
    if (count) this.moveTo(history);
    return count;
  }

  /** The labels and footprints of this task and its neighbours. */
  private mapped(except: readonly string[]): Figure[] {
    const skipped = new Set(except);
    const own = mappedIn(this.doc).filter(({ id }) => !skipped.has(id));
    return [...own.map(figureIn), ...settingOf(this.assignment).neighbours.map(({ figure }) => figure)];
  }

  private moveTo(history: histories.History): void {
    this.history = history;
    this.corner = this.notice = null;
    this.changed();
  }
}
