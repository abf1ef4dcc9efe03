/** A validator's comments: stock reasons, and pins on shapes. */
import { figureIn, hasPlace } from "../document/document";
import { middleOf } from "../geometry/figure";
import { unproject } from "../geometry/mercator";
import type { Recipe } from "../hub/protocol";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";
import type { Command } from "./command";
import { detailsOf } from "./grading";

/** A table's row has no place to point at, so a text about it names it. */
export function naming(work: Workspace, text: string): string {
  const { selected } = work;
  const name = selected && !hasPlace(selected) && detailsOf(work, selected)?.name;
  return name ? `${name}: ${text}` : text;
}

/** Pins the text to each selected shape or, with none, adds it to the comment. */
export function remark(work: Workspace, said: string): void {
  const text = naming(work, said);
  const pins = work.selection
    .filter(hasPlace)
    .map((shape) => ({ at: unproject(middleOf(figureIn(shape))), text }));
  const isNew = ({ at }: (typeof pins)[number]) =>
    !work.pins.some((pin) => pin.text === text && String(pin.at) === String(at));
  if (pins.length) work.pins = [...work.pins, ...pins.filter(isNew)];
  else if (!work.comment.includes(text)) work.comment = `${work.comment} ${text}.`.trim();
  work.changed();
}

export function stockReasons({ shape }: Recipe): Command[] {
  const traced = [gettext("Some are missing"), gettext("Not a real one"), gettext("Off its place")];
  const reasons = {
    outline: [...traced, gettext("Several roofs in one"), gettext("Corners not square")],
    line: [...traced, gettext("Not joined")],
    area: [...traced, gettext("A hole is missing")],
    grade: [gettext("Graded too high"), gettext("Graded too low")],
  };
  return reasons[shape].map((label) => ({ label, run: (work) => remark(work, label) }));
}
