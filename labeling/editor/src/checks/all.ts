import { changing, figureIn, withStatus, type Action, type Doc, type Shape } from "../document/document";
import { middleOf } from "../geometry/figure";
import { memoise } from "../memoise";
import { areaOverlap } from "./area-overlap";
import { contactFinder } from "./contacts";
import { duplicate } from "./duplicate";
import { neighbouringTask, outsideTask } from "./neighbouring-task";
import { overlap } from "./overlap";
import type { Check, Contact, Problem, Setting } from "./problem";
import { selfCrossed } from "./self-crossing";
import { sliver } from "./sliver";
import { unsquared } from "./unsquared";

/** The gravest first. A shape shows one problem at a time, since mending it often mends the next. */
const CHECKS: Record<string, Check> = {
  selfCrossed,
  sliver,
  neighbouringTask,
  duplicate,
  overlap,
  unsquared,
};

/** An area has no walls to square and no one owner, and the hub cuts it at the border. */
const AREA_CHECKS: Record<string, Check> = { selfCrossed, sliver, outsideTask, areaOverlap };

function firstProblem(
  checks: Record<string, Check>,
  shape: Shape,
  setting: Setting,
  contacts: readonly Contact[],
): Problem | null {
  for (const [check, look] of Object.entries(checks)) {
    const found = look(shape, setting, contacts);
    if (found && (found.blocks || !shape.excused?.includes(check))) {
      return { ...found, at: found.at ?? middleOf(figureIn(shape)), check, shapeId: shape.id };
    }
  }
  return null;
}

const isSame = (a: readonly Contact[], b: readonly Contact[]) =>
  a.length === b.length &&
  a.every(({ figure, shape }, index) => figure === b[index].figure && shape === b[index].shape);

const checkerWith = (checks: Record<string, Check>) =>
  memoise((setting: Setting) => {
    const known = new WeakMap<Shape, { contacts: readonly Contact[]; problem: Problem | null }>();
    return memoise((doc: Doc): Problem[] => {
      const contactsOf = contactFinder(doc, setting);
      const problems = withStatus(doc, "label").flatMap((shape) => {
        const contacts = contactsOf(shape);
        let last = known.get(shape);
        if (!last || !isSame(last.contacts, contacts)) {
          known.set(shape, (last = { contacts, problem: firstProblem(checks, shape, setting, contacts) }));
        }
        return last.problem ?? [];
      });
      return problems.sort((a, b) => Number(b.blocks ?? false) - Number(a.blocks ?? false));
    });
  });

const [checkerFor, areaCheckerFor] = [CHECKS, AREA_CHECKS].map(checkerWith);

/** Those that block come first. */
export const problemsIn = (doc: Doc, setting: Setting, isOfAreas: boolean): readonly Problem[] =>
  (isOfAreas ? areaCheckerFor : checkerFor)(setting)(doc);

export function excuse({ shapeId, check }: Problem): Action {
  return changing([shapeId], (shape) => ({ ...shape, excused: [...(shape.excused ?? []), check] }));
}
