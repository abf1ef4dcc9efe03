/** What to say when there is no task to show. */
import type { Purpose } from "../hub/protocol";
import { Refusal, type Unreachable } from "../hub/requests";
import { gettext } from "../i18n";
import type { Vacancy } from "./screen";

export const unsentVacancy = (retry: () => void): Vacancy => ({
  title: gettext("Your work is waiting to be sent"),
  detail: gettext("It goes by itself as soon as the hub can be reached."),
  retryLabel: gettext("Try again"),
  retry,
});

export const elsewhereVacancy = (retry: () => void): Vacancy => ({
  title: gettext("This task is open in another tab"),
  detail: gettext("Your work has gone there with it."),
  retryLabel: gettext("Continue here"),
  retry,
});

export function vacancyFor(
  failure: Refusal | Unreachable,
  purpose: Purpose,
  waiting: number,
  retry: () => void,
  takeAnother: () => void,
): Vacancy {
  const again = { detail: failure.message, retryLabel: gettext("Try again"), retry };
  const code = failure instanceof Refusal ? failure.code : undefined;
  if (!code && waiting) return unsentVacancy(retry);
  if (code === "task_unavailable") {
    const title = gettext("That task is not available");
    return { ...again, title, retryLabel: gettext("Take another task"), retry: takeAnother };
  }
  const nothing = {
    map: gettext("Nothing left to map"),
    review: gettext("Nothing to review"),
    audit: gettext("Nothing to audit"),
  };
  return {
    ...again,
    title: code === "nothing_to_do" ? nothing[purpose] : gettext("The task could not be loaded"),
  };
}
