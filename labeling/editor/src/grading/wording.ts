/** What the grading page says of the thing on show. */
import { gradingOrder, suggestedFor } from "../commands/grading";
import type { Grade, Shape } from "../document/document";
import { withUnit } from "../document/numbers";
import type { Recipe } from "../hub/protocol";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";

export function titleOf({ number, classes }: Recipe, { className, value }: Grade): string {
  if (number && value !== undefined) return withUnit(number, value);
  return classes.find(({ name }) => name === className)?.title ?? className;
}

export function answerTo(recipe: Recipe, shape: Shape): string {
  if (shape.status === "label") return titleOf(recipe, shape);
  return shape.status === "unsure" ? gettext("Can't tell") : gettext("Not graded yet");
}

/** For a validator: what each voter, and anyone who was late, made of it. */
function othersOn({ assignment: { votes, late }, config }: Workspace, { from }: Shape): string {
  const grades = [...votes, ...late].map(({ labels }) => {
    const label = labels.find(({ footprint }) => footprint === from.footprint);
    if (!label) return gettext("Can't tell");
    return titleOf(config.recipe, { className: label.class_name, value: label.value ?? undefined });
  });
  const list = grades.join(config.recipe.number ? "; " : ", ");
  return list && gettext("Others said: %(grades)s", { grades: list });
}

export function hintFor(work: Workspace): string {
  const { selected, config, doc } = work;
  const { classes, instructions } = config.recipe;
  if (work.coaching) return work.coaching.text;
  if (selected) {
    const place = { number: gradingOrder(work).indexOf(selected) + 1, total: doc.length };
    // Yes, no and a number mean nothing without their question, which leads the instructions.
    const [question] = classes.length <= 2 ? instructions.split("\n") : [""];
    const suggested = suggestedFor(work);
    return [
      `${question} ${gettext("%(number)s of %(total)s", place)}`.trim(),
      suggested && gettext("The model suggests: %(grade)s", { grade: titleOf(config.recipe, suggested) }),
      othersOn(work, selected),
    ]
      .filter(Boolean)
      .join(" · ");
  }
  return config.purpose === "map"
    ? gettext("Choose any to grade it again, or submit.")
    : gettext("Choose any to look at it again, or give your verdict.");
}
