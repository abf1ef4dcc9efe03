/** A recipe's classes and attribute values, which take the number keys in turn. */
import { classify, describe } from "../actions/classify";
import { idsOf, isEditable } from "../document/document";
import type { Recipe } from "../hub/protocol";
import type { Workspace } from "../work/workspace";
import { NUMBER_KEYS, type Command } from "./command";

export interface Choices {
  readonly title: string;
  readonly commands: readonly Command[];
}

const chosen = (work: Workspace) => work.selection.filter(isEditable);

export function describing({ classes, attributes }: Recipe): { classes: Command[]; attributes: Choices[] } {
  const keys = [...NUMBER_KEYS];
  const ofClasses = (classes.length > 1 ? classes : []).map(({ name, title, colour }): Command => ({
    label: title,
    colour,
    keys: keys.splice(0, 1),
    pressed: (work) => (work.selected?.className ?? work.className) === name,
    /** It also sets the class of the shapes drawn from now on. */
    run(work) {
      work.className = name;
      work.perform(classify(idsOf(chosen(work)), name));
    },
  }));
  const ofAttributes = attributes.map(({ name, title, values }) => ({
    title,
    commands: values.map((value): Command => {
      const isSet = (work: Workspace) =>
        chosen(work).length > 0 &&
        chosen(work).every((shape) => String(shape.attributes[name]) === value.name);
      return {
        label: value.title,
        keys: keys.splice(0, 1),
        available: (work) => chosen(work).length > 0,
        pressed: isSet,
        run: (work) => work.perform(describe(idsOf(chosen(work)), name, isSet(work) ? null : value.name)),
      };
    }),
  }));
  return { classes: ofClasses, attributes: ofAttributes };
}
