"""What is known of a project's quality, and of each person's."""

from dataclasses import dataclass

from django.db.models import Avg, Count, QuerySet

from hub.accounts.models import User
from hub.projects.models import Project
from labeling.reviews.evidence import proved_good
from labeling.reviews.models import Review, Withdrawal
from labeling.reviews.outcome import HISTORY, outcome_of
from labeling.reviews.trust import Trust, beta_quantile, trusts
from labeling.tasks.models import Submission, Task

Kind = Submission.Kind


@dataclass(frozen=True)
class Share:
    """How many of a random sample were good, with Jeffreys' 95% interval."""

    good: int
    sampled: int

    @property
    def share(self) -> float | None:
        return self.good / self.sampled if self.sampled else None

    @property
    def low(self) -> float:
        return self._quantile(0.025) if self.good else 0

    @property
    def high(self) -> float:
        return self._quantile(0.975) if self.good < self.sampled else 1

    def _quantile(self, level: float) -> float:
        return beta_quantile(self.good + 0.5, self.sampled - self.good + 0.5, level)


@dataclass(frozen=True)
class Record:
    person: User
    submissions: int
    reviews: int
    as_mapper: Trust
    as_validator: Trust
    withdrawal: Withdrawal | None


@dataclass(frozen=True)
class Quality:
    of_all_work: Share
    of_unreviewed_work: Share
    """From the sampled work that would otherwise have been accepted unseen."""
    tasks_by_level: dict[str, int]
    agreement: float | None
    """The mean over the tasks that were settled by consensus."""
    gold_tasks: int
    awaiting_expert: int


def quality(project: Project) -> Quality:
    sample = Submission.objects.filter(
        task__project=project, is_random=True, reviews__isnull=False
    ).distinct()
    verdicts = [
        (each.reason, _proved_good(project, each))
        for each in sample.defer("ground").prefetch_related(*HISTORY)
    ]
    judged = [(reason, is_good) for reason, is_good in verdicts if is_good is not None]
    unseen = [is_good for reason, is_good in judged if reason == Submission.Reason.RANDOM]
    accepted = project.tasks.filter(state=Task.State.ACCEPTED)
    return Quality(
        of_all_work=Share(sum(is_good for _, is_good in judged), len(judged)),
        of_unreviewed_work=Share(sum(unseen), len(unseen)),
        tasks_by_level=dict(accepted.order_by().values_list("level").annotate(Count("pk"))),
        agreement=project.tasks.filter(latest__kind=Kind.CONSENSUS).aggregate(mean=Avg("latest__agreement"))[
            "mean"
        ],
        gold_tasks=accepted.filter(is_gold=True).count(),
        awaiting_expert=project.tasks.filter(awaits_audit=True).count(),
    )


def records(project: Project) -> list[Record]:
    """Everyone who has worked on the project, least trusted first."""
    mapped = _counts(Submission.objects.filter(task__project=project, lease__purpose="map"), "author")
    reviewed = _counts(Review.objects.filter(submission__task__project=project), "reviewer")
    people = User.objects.filter(pk__in=[*mapped, *reviewed])
    mappers, validators = trusts(project, mapped), trusts(project, reviewed, as_validators=True)
    withdrawals = {each.person_id: each for each in project.withdrawals.filter(undone_at=None)}
    found = [
        Record(
            each,
            mapped.get(each.pk, 0),
            reviewed.get(each.pk, 0),
            mappers[each.pk],
            validators[each.pk],
            withdrawals.get(each.pk),
        )
        for each in people
    ]
    return sorted(found, key=lambda record: (record.as_mapper.mean, record.person.username))


def _counts(rows: QuerySet[Submission] | QuerySet[Review], person: str) -> dict[int, int]:
    return dict(rows.order_by().values_list(person).annotate(Count("pk")))


def _proved_good(project: Project, submission: Submission) -> bool | None:
    outcome = outcome_of(submission)
    return (
        None if outcome.is_pending or not outcome.counts else proved_good(project.recipe, submission, outcome)
    )
