/** Going through footprints and suggestions, and saying what becomes of each. */
import { accept } from "../actions/accept";
import { discard } from "../actions/discard";
import { idsOf, isEditable, isPending, withStatus, type Action, type Status } from "../document/document";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";
import type { Command } from "./command";
import { tool } from "./drawing";
import { actsOnSelection, DISCARD_KEYS } from "./editing";

const CONFIDENCE_STEP = 0.05;

const canStep = ({ visible }: Workspace) => visible.some(isEditable);

export const stepping: Command[] = [
  {
    label: gettext("Previous"),
    name: "previous",
    keys: ["P"],
    available: canStep,
    run: (work) => work.step(-1),
  },
  { label: gettext("Next"), name: "next", keys: ["N"], available: canStep, run: (work) => work.step(1) },
];

/** A mixed selection is answered one kind at a time, so that rejecting suggestions never deletes a label. */
const FIRST_ANSWERED: readonly Status[] = ["suggestion", "footprint", "label", "gone"];

/** An answer about the selection. While stepping through pending shapes, it leads on to the next. */
function answer(label: string, status: Status, action: (ids: string[]) => Action, name?: string): Command {
  const isFirst = ({ selection }: Workspace) =>
    FIRST_ANSWERED.find((one) => selection.some((shape) => shape.status === one)) === status;
  return {
    label,
    name,
    keys: action === accept ? ["Y"] : DISCARD_KEYS,
    primary: action === accept,
    advances: true,
    available: (work) => actsOnSelection(work) && isFirst(work) && !(action === discard && work.corner),
    run(work) {
      const shapes = withStatus(work.selection, status);
      work.perform(action(idsOf(shapes)));
      if (!work.picked || !shapes.some(isPending)) return;
      if (work.visible.some(isPending)) work.step(1);
      else work.pick(null);
    },
  };
}

export const accepting = [
  answer(gettext("Accept"), "suggestion", accept, "accept"),
  answer(gettext("Keep"), "footprint", accept, "keep"),
  answer(gettext("Restore"), "gone", accept),
];

export const discarding = [
  answer(gettext("Reject"), "suggestion", discard, "reject"),
  answer(gettext("Mark as gone"), "footprint", discard),
  answer(gettext("Delete"), "label", discard),
];

function onAll(label: string, key: string, status: Status, action: (ids: string[]) => Action): Command {
  return {
    label,
    keys: [key],
    available: ({ visible }) => visible.some((shape) => shape.status === status),
    run: (work) => work.perform(action(idsOf(withStatus(work.visible, status)))),
  };
}

export const onFootprints = [onAll(gettext("Keep all"), "K", "footprint", accept)];

const acceptAll = onAll(gettext("Accept all"), "Shift+Y", "suggestion", accept);

export const onSuggestions = [
  acceptAll,
  { ...acceptAll, ...tool("acceptBox", gettext("Accept in a box"), "Shift+G") },
  onAll(gettext("Reject all"), "Shift+X", "suggestion", discard),
];

export function setConfidence(work: Workspace, share: number): void {
  work.preferences.confidence = Math.min(1, Math.max(0, Math.round(share * 100) / 100));
  work.changed();
}

function slide(label: string, key: string, step: number): Command {
  return {
    label,
    keys: [key],
    repeats: true,
    run: (work) => setConfidence(work, work.preferences.confidence + step),
  };
}

export const sliding = [
  slide(gettext("Show more suggestions"), ",", -CONFIDENCE_STEP),
  slide(gettext("Show only surer suggestions"), ".", CONFIDENCE_STEP),
];
