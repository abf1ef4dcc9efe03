/** Acting on what the checks find. */
import { excuse } from "../checks/all";
import type { Problem } from "../checks/problem";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";
import type { Command } from "./command";

export const selectedProblem = ({ problems, selected }: Workspace): Problem | undefined =>
  problems.find(({ shapeId }) => shapeId === selected?.id);

/** The one that the buttons are about. */
export const foremostProblem = (work: Workspace): Problem | undefined =>
  selectedProblem(work) ?? work.problems[0];

const hasProblem = (work: Workspace) => work.problems.length > 0 && !work.drawing;

export const fixing: Command = {
  label: gettext("Fix the problem"),
  labelFor: (work) => foremostProblem(work)?.fix.label,
  keys: ["V"],
  primary: true,
  available: hasProblem,
  run(work) {
    const problem = foremostProblem(work);
    if (problem) work.perform(problem.fix.action);
  },
};

export const mending: Command[] = [
  fixing,
  {
    label: gettext("Show me"),
    keys: ["W"],
    available: hasProblem,
    run(work) {
      const { problems } = work;
      const shown = problems.findIndex((one) => one === selectedProblem(work));
      work.pick(problems[(shown + 1) % problems.length].shapeId);
    },
  },
  {
    label: gettext("It is right"),
    keys: ["Shift+V"],
    available: (work) => hasProblem(work) && !foremostProblem(work)?.blocks,
    run(work) {
      const problem = foremostProblem(work);
      if (problem) work.perform(excuse(problem));
    },
  },
];
