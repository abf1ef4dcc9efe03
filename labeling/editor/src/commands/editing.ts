/** Changing the selected shapes. */
import { duplicate } from "../actions/draw";
import { merge } from "../actions/merge";
import { reshape } from "../actions/reshape";
import { square } from "../actions/square";
import { boundsOfAll, move, pivotOf, turn } from "../actions/transform";
import { figureIn, idsOf, isEditable, type Shape } from "../document/document";
import { cornersOf, isSameCorner, withCornerMoved, withoutCorner } from "../geometry/corners";
import { centreOf } from "../geometry/figure";
import { minus, plus, times, type Point } from "../geometry/plane";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";
import type { Command } from "./command";

export const DISCARD_KEYS = ["X", "Delete", "Backspace"];
const TURN_DEGREES = 2;
const NUDGE_PIXELS = 2;
const DIRECTIONS: Record<string, Point> = { Left: [-1, 0], Right: [1, 0], Up: [0, 1], Down: [0, -1] };

/** Not in the middle of drawing or cutting. */
export const actsOnSelection = (work: Workspace): boolean =>
  work.selection.length > 0 && !work.drawing && (!work.tool.isPassing || work.toolName === "box");

const chosen = (work: Workspace): Shape[] => (actsOnSelection(work) ? work.selection.filter(isEditable) : []);
const hasSome = (work: Workspace) => chosen(work).length > 0;
const hasOne = (work: Workspace) => chosen(work).length === 1 && work.selected !== null;
/** Between two roofs that are being drawn, the buttons should cover as little of the map as they can. */
const isSelecting = (work: Workspace) => work.toolName === "select" || work.toolName === "box";

/** Copies land under the mouse or, without one, to the east of the originals. */
function placeCopies(work: Workspace, originals: readonly Shape[]): void {
  const bounds = boundsOfAll(originals);
  const beside: Point = [bounds[2] - bounds[0] + 8 * work.pixel, 0];
  work.putDown();
  work.add(duplicate(originals, work.hover ? minus(work.hover, centreOf(bounds)) : beside));
}

export const reshaping: Command[] = [
  {
    label: gettext("Square"),
    keys: ["Q"],
    shapes: ["outline"],
    available: hasSome,
    run: (work) => work.perform(square(idsOf(chosen(work)))),
  },
  {
    label: gettext("Merge"),
    keys: ["C"],
    available: (work) => chosen(work).length > 1,
    run(work) {
      work.putDown();
      if (!work.perform(merge(idsOf(chosen(work)))))
        work.tell(gettext("Only shapes that touch can be merged."));
    },
  },
  {
    label: gettext("Split"),
    keys: ["L"],
    shown: isSelecting,
    available: hasOne,
    run: (work) => work.use("split"),
  },
  {
    label: gettext("Hole"),
    keys: ["I"],
    shown: isSelecting,
    shapes: ["outline", "area"],
    available: hasOne,
    run: (work) => work.use("hole"),
  },
  {
    label: gettext("Duplicate"),
    keys: ["Mod+D"],
    shown: isSelecting,
    shapes: ["outline"],
    available: (work) => hasSome(work) && chosen(work).every(({ status }) => status === "label"),
    run: (work) => placeCopies(work, chosen(work)),
  },
  {
    label: gettext("Remove corner"),
    keys: DISCARD_KEYS,
    available: (work) => work.corner !== null,
    run(work) {
      const { corner } = work;
      if (corner) work.perform(reshape(idsOf(chosen(work)), (figure) => withoutCorner(figure, corner)));
    },
  },
];

/** Chooses the corner so many places on from the chosen one, or the first. */
function stepCorner(work: Workspace, places: number, from = work.corner): void {
  const { selected } = work;
  if (!selected) return;
  const corners = cornersOf(figureIn(selected));
  const index = from ? corners.findIndex((one) => isSameCorner(one, from)) + places : 0;
  work.putDown();
  work.select([selected.id], corners.at(index % corners.length));
}

function nudge(work: Workspace, direction: Point): void {
  const [ids, { corner }] = [idsOf(chosen(work)), work];
  const by = times(direction, NUDGE_PIXELS * work.pixel);
  if (!corner) return void work.perform(move(ids, by));
  work.perform(reshape(ids, (figure) => withCornerMoved(figure, corner, plus(corner.at, by))));
  stepCorner(work, 0, corner);
}

function turning(label: string, key: string, degrees: number): Command {
  const run = (work: Workspace) =>
    work.perform(turn(idsOf(chosen(work)), pivotOf(chosen(work)), (degrees * Math.PI) / 180));
  return { label, keys: [key], repeats: true, available: hasSome, run };
}

/** A mouse or a finger does these by dragging, so they have no buttons. */
export const byKeyboard: Command[] = [
  turning(gettext("Turn clockwise"), "R", -TURN_DEGREES),
  turning(gettext("Turn anticlockwise"), "Shift+R", TURN_DEGREES),
  {
    label: gettext("Edit: go to the next corner"),
    keys: ["E"],
    available: hasOne,
    run: (work) => stepCorner(work, 1),
  },
  ...Object.entries(DIRECTIONS).map(([name, direction]): Command => {
    const keys = [`Shift+Arrow${name}`];
    return {
      label: name,
      keys,
      unlisted: true,
      repeats: true,
      available: hasSome,
      run: (work) => nudge(work, direction),
    };
  }),
  {
    label: gettext("Copy"),
    keys: ["Mod+C"],
    available: hasSome,
    run: (work) => (work.preferences.copied = chosen(work)),
  },
  {
    label: gettext("Paste"),
    keys: ["Mod+V"],
    available: (work) => work.preferences.copied.length > 0 && !work.drawing,
    run: (work) => placeCopies(work, work.preferences.copied),
  },
  {
    label: gettext("Select all"),
    keys: ["Mod+A"],
    run(work) {
      work.putDown();
      work.select(idsOf(work.visible.filter(isEditable)));
    },
  },
  {
    label: gettext("Deselect"),
    keys: ["Escape"],
    run(work) {
      work.select(work.corner ? idsOf(work.selection) : []);
      work.putDown();
    },
  },
];
