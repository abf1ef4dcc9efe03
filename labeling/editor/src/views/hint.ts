import { problemsIn } from "../checks/all";
import { strings } from "../strings";
import type { Workspace } from "../work/workspace";

/** One line on what to do next. */
export function hintFor(work: Workspace): string {
  const { hints } = strings;
  const { doc, selected, config } = work;
  const has = (wanted: string) => doc.some(({ status }) => status === wanted);
  if (work.hidden) return hints.hidden;
  const problem = problemsIn(doc).find(({ shapeId }) => shapeId === selected?.id);
  if (problem) return problem.message;
  if (work.tool.hint) return work.tool.hint;
  if (work.corner) return hints.corner;
  if (selected) return hints.selected[selected.status];
  if (config.purpose !== "map") return hints[config.purpose];
  if (has("footprint")) return hints.footprints;
  if (has("suggestion")) return hints.suggestions;
  return has("label") ? hints.more(config.recipe) : hints.empty(config.recipe);
}
