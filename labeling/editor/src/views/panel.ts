import { problemsIn } from "../checks/all";
import { withStatus } from "../document/document";
import { byId, setText } from "../dom";
import type { ReviewVerdict } from "../hub/protocol";
import { strings } from "../strings";
import { changesToSubmission } from "../work/comparison";
import { overturnOutcome } from "../work/endings";
import type { Workspace } from "../work/workspace";

/** Shows a card under the given title, or hides it when there is none. */
function card(id: string, title: string | false): void {
  byId(id).hidden = !title;
  setText(byId(`${id}-title`), title || "");
}

function reviewTitle({ config, assignment: { review } }: Workspace): string | false {
  if (!review || config.purpose === "review") return false;
  if (config.purpose === "map") return strings.returnedBy(review.reviewer);
  return strings.reviewedBy(review.reviewer, review.verdict as ReviewVerdict);
}

/** Writes the state of the task into the page around the map. */
export function renderPanel(work: Workspace): void {
  const { config, assignment, doc, selected } = work;
  const [labels, footprints, suggestions] = (["label", "footprint", "suggestion"] as const).map(
    (status) => withStatus(doc, status).length,
  );
  const problems = problemsIn(doc);
  const { added, changed, removed } = changesToSubmission(work);
  const author = config.purpose !== "map" && assignment.submission?.author;
  const confidence = selected?.status === "suggestion" ? selected.confidence : undefined;

  setText(byId("task-name"), strings.task(assignment.task.id));
  setText(byId("author"), author ? strings.mappedBy(author) : "");
  setText(byId("tally"), strings.outlined(labels, config.recipe));
  setText(byId("confidence"), confidence === undefined ? "" : strings.confidence(confidence));
  setText(byId("outcome"), config.purpose === "audit" ? overturnOutcome(work) : "");
  byId("lease-lost").hidden = !work.leaseLost;
  byId("blind").hidden = !(assignment.task.blind && config.purpose === "map");

  card("review", reviewTitle(work));
  setText(byId("review-comment"), assignment.review?.comment ?? "");
  card("problems", problems.length > 0 && strings.problems(problems.length));
  setText(byId("problem"), problems[0]?.message ?? "");
  card("footprints", footprints > 0 && strings.footprintsLeft(footprints));
  card("suggestions", suggestions > 0 && strings.suggestionsLeft(suggestions));
  card("changes", strings.differences(added.length, changed.length, removed.length));
}
