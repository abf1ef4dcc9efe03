import Interaction from "ol/interaction/Interaction";
import type MapBrowserEvent from "ol/MapBrowserEvent";

import type { Drag, Pointer, Sketch } from "../tools/tool";
import type { Workspace } from "../work/workspace";

const REACH_PX = { mouse: 10, touch: 18 };

/**
 * Turns the map's pointer events into a tool's clicks and drags, and lets the rest through to pan.
 *
 * OpenLayers' own drawing is not used: it edits its features in place, and it takes any two quick
 * clicks for a double click, however far apart they are.
 */
export class Gestures extends Interaction {
  private work: Workspace | null = null;
  private selection: Workspace["selection"] = [];
  private hovering: Pointer | null = null;
  private drag: Drag | null = null;
  private dragged: Pointer | null = null;
  private isTouch = matchMedia("(pointer: coarse)").matches;

  constructor(private readonly redraw: () => void) {
    super();
  }

  /** A drag ends if a key changes or deselects its shape. */
  follow(work: Workspace): void {
    const { selection } = work;
    const isSame =
      selection.length === this.selection.length &&
      selection.every((shape, index) => shape === this.selection[index]);
    if (work !== this.work || !isSame) this.drag = this.dragged = null;
    [this.work, this.selection] = [work, selection];
  }

  leave(): void {
    this.hovering = null;
    if (this.work) this.work.hover = null;
    this.redraw();
  }

  sketch({ tool }: Workspace): Sketch {
    if (this.drag && this.dragged) return this.drag.sketch(this.dragged);
    return tool.sketch(this.hovering && { ...this.hovering, reach: this.reach }, this.reach);
  }

  override handleEvent(event: MapBrowserEvent): boolean {
    const { work } = this;
    const source = event.originalEvent;
    if (!work || !(source instanceof PointerEvent)) return true;
    this.isTouch = source.pointerType === "touch";
    const [x, y] = event.coordinate;
    const pointer: Pointer = {
      at: [x, y],
      reach: this.reach,
      snapping: !source.altKey,
      shift: source.shiftKey,
    };

    switch (event.type) {
      case "pointerdown": {
        const canGrab = source.button === 0 && event.activePointers?.length === 1 && !work.hidden;
        this.drag = (canGrab && work.tool.grab?.(pointer)) || null;
        this.dragged = null;
        return true;
      }
      case "pointermove":
        this.hovering = this.isTouch || event.dragging ? null : pointer;
        work.hover = this.hovering?.at ?? null;
        this.redraw();
        return true;
      case "pointerdrag":
        this.dragged = pointer;
        this.redraw();
        return !this.drag;
      case "pointerup": {
        const { drag, dragged } = this;
        this.drag = this.dragged = null;
        if (dragged && source.type !== "pointercancel") drag?.drop(pointer);
        this.redraw();
        return true;
      }
      case "click":
        work.tool.click(pointer);
        work.changed();
        return true;
      default:
        return true;
    }
  }

  private get reach(): number {
    return REACH_PX[this.isTouch ? "touch" : "mouse"] * (this.getMap()?.getView().getResolution() ?? 1);
  }
}
