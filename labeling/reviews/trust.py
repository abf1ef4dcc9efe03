"""How likely a person's next piece of work is to be good, and how sure of that one can be."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from hub.accounts.models import User
from hub.prepared import prepared
from hub.projects.models import Project
from labeling.reviews.models import Evidence

# What is believed of a newcomer, as so many good and bad tasks.
PRIOR = (0.9, 0.6)
# Each newer piece of evidence fades the older by this much, so that someone who changes is noticed.
FADING = 0.9
MOST_EVIDENCE = 30
# Trust is 90% belief that over half of a person's work is good. Distrust is 80% belief that under 70% is.
TRUSTED, DISTRUSTED = (0.9, 0.5), (0.8, 0.7)


def beta_quantile(good: float, bad: float, level: float) -> float:
    from scipy.special import betaincinv  # It would slow the start of every command.

    return float(betaincinv(good, bad, level))


@dataclass(frozen=True)
class Trust:
    """A beta distribution over the share of a person's work that is good."""

    good: float = PRIOR[0]
    bad: float = PRIOR[1]
    checks: int = 0
    failed_last: bool = False

    @property
    def mean(self) -> float:
        return self.good / (self.good + self.bad)

    @property
    def interval(self) -> tuple[float, float]:
        """With 90% belief."""
        return beta_quantile(self.good, self.bad, 0.05), beta_quantile(self.good, self.bad, 0.95)

    @property
    def is_trusted(self) -> bool:
        """One failed check ends it until the next is passed, however long the record."""
        return not self.failed_last and beta_quantile(self.good, self.bad, 1 - TRUSTED[0]) >= TRUSTED[1]

    @property
    def is_distrusted(self) -> bool:
        """Never on one check alone, since validators err too."""
        return self.checks >= 2 and beta_quantile(self.good, self.bad, DISTRUSTED[0]) <= DISTRUSTED[1]

    @property
    def could_validate(self) -> bool:
        return self.checks >= 5 and self.interval[0] >= 0.6


def weighed(evidence: Sequence[tuple[bool, float]]) -> Trust:
    """From whether each piece of work was good and how much that counts, newest first."""
    good, bad = PRIOR
    for age, (was_good, weight) in enumerate(evidence[:MOST_EVIDENCE]):
        good += was_good * weight * FADING**age
        bad += (not was_good) * weight * FADING**age
    return Trust(good, bad, len(evidence), bool(evidence) and not evidence[0][0])


def trusts(
    project: Project, people: Iterable[int | None], as_validators: bool = False
) -> dict[int | None, Trust]:
    """By user id. Work on any project of the same shape counts. Anyone else gets a newcomer's trust."""
    found = defaultdict(list)
    for person, *piece in _evidence([each for each in people if each], project.recipe.shape, as_validators):
        found[person].append(piece)
    return defaultdict(Trust, {person: weighed(evidence) for person, evidence in found.items()})


@prepared
def _evidence(people: list[int], shape: str, of_review: bool) -> QuerySet[Evidence, Any]:
    rows = Evidence.objects.filter(person__in=people, shape=shape, of_review=of_review)
    return rows.order_by("-checked_at", "-submission").values_list("person", "is_good", "weight")


def trust_of(project: Project, person: User) -> Trust:
    return trusts(project, [person.pk])[person.pk]
