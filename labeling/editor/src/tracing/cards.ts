import { foremostProblem } from "../commands/mending";
import { withStatus } from "../document/document";
import { byId, setText } from "../dom";
import { gettext, ngettext } from "../i18n";
import { card, tallyOf } from "../views/panel";
import type { Workspace } from "../work/workspace";

const percent = (share: number) => Math.round(share * 100);

/** The selected shape's confidence, or the attributes that it has. */
function caption({ selected, config }: Workspace): string {
  if (!selected) return "";
  if (selected.status === "suggestion")
    return gettext("Confidence: %(share)s/100", { share: percent(selected.confidence ?? 0) });
  return config.recipe.attributes
    .flatMap(({ name, values }) => {
      const value = selected.attributes[name];
      return value === undefined
        ? []
        : (values.find((one) => one.name === String(value))?.title ?? String(value));
    })
    .join(" · ");
}

/** The parts of the page that only tracing has. */
export function renderCards(work: Workspace): void {
  const { config, assignment, doc, visible, problems, preferences } = work;
  const footprints = withStatus(doc, "footprint").length;
  const [suggestions, shown] = [doc, visible].map((shapes) => withStatus(shapes, "suggestion").length);

  setText(byId("tally"), tallyOf(work));
  setText(byId("caption"), caption(work));
  byId("blind").hidden = !(assignment.task.blind && config.purpose === "map" && config.hasModel);
  card(
    "problems",
    problems.length > 0 && ngettext("%(count)s problem to fix", "%(count)s problems to fix", problems.length),
  );
  byId("problems").className = `notice ${problems[0]?.blocks ? "error" : "warn"}`;
  setText(byId("problem"), foremostProblem(work)?.message ?? "");
  card(
    "footprints",
    footprints > 0 && ngettext("%(count)s footprint to check", "%(count)s footprints to check", footprints),
  );
  card(
    "suggestions",
    suggestions > 0 && ngettext("%(count)s suggestion to check", "%(count)s suggestions to check", shown),
  );
  byId<HTMLInputElement>("confidence").valueAsNumber = percent(preferences.confidence);
  const hidden = suggestions - shown;
  setText(byId("confidence-note"), hidden ? ngettext("%(count)s hidden", "%(count)s hidden", hidden) : "");
}
