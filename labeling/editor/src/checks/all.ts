import type { Doc } from "../document/document";
import { memoise } from "../memoise";
import type { Check } from "./problem";
import { selfCrossings } from "./self-crossing";

const CHECKS: readonly Check[] = [selfCrossings];

export const problemsIn = memoise((doc: Doc) => CHECKS.flatMap((check) => check(doc)));
