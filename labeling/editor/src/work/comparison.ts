import { differences, type Differences } from "../document/differences";
import { labelShape, type Doc } from "../document/document";
import type { Assignment } from "../hub/protocol";
import { memoise } from "../memoise";
import type { Workspace } from "./workspace";

const NONE: Differences = { added: [], changed: [], removed: [] };

const comparerFor = memoise((submission: NonNullable<Assignment["submission"]>) => {
  const original = submission.labels.map(labelShape);
  return memoise((doc: Doc) => differences(original, doc));
});

/** How the shapes under review differ from what the mapper submitted. */
export function changesToSubmission({ config, assignment, doc }: Workspace): Differences {
  return config.purpose !== "map" && assignment.submission ? comparerFor(assignment.submission)(doc) : NONE;
}
