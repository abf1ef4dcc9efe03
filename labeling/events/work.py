"""The work done in an event, read from history in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from hub.projects.models import Project
from labeling.events.models import Event
from labeling.reviews.models import ON_REVIEW, ON_SUBMISSION, Evidence, Review, Verdict
from labeling.tasks.models import Label, Level, Submission

Kind = Submission.Kind
# These answer a task beside other people. Only evidence says whether they were any good.
TRIALS = (Submission.Kind.VOTE, Submission.Kind.GOLD)
# Each of these starts a task's result afresh, so that earlier mapping no longer has a part in it.
REPLACING = (Kind.MAPPED, Kind.UNUSABLE, Kind.IMPORTED, Kind.FOOTPRINTS)


@dataclass(frozen=True)
class Batch:
    """Standing labels of one origin, first made by one person."""

    origin: str
    maker: int | None
    count: int


@dataclass
class Piece:
    """A submission that is accepted, as it was sent or after a fix."""

    author: int | None
    project: int
    task: int
    is_vote: bool
    is_validated: bool
    was_fixed: bool
    proved_good: bool | None
    seconds: float | None
    accepted_at: datetime
    labels: list[Batch] = field(default_factory=list)

    @property
    def objects(self) -> int:
        return sum(batch.count for batch in self.labels)


@dataclass(frozen=True)
class Check:
    """A review that has not been shown wrong."""

    reviewer: int
    seconds: float | None
    is_confirmed: bool


def submissions_in(event: Event, projects: Sequence[Project]) -> QuerySet[Submission]:
    return Submission.objects.filter(
        task__project__in=projects, created_at__gte=event.starts_at, created_at__lt=event.ends_at
    )


def _weightiest(evidence: QuerySet[Evidence]) -> Subquery:
    return Subquery(evidence.order_by("-weight", "-pk").values("is_good")[:1])


def _with_proof(submissions: QuerySet[Submission]) -> QuerySet:
    evidence = Evidence.objects.filter(submission=OuterRef("pk"), person=OuterRef("author"), of_review=False)
    return submissions.annotate(proved_good=_weightiest(evidence))


def accepted_pieces(event: Event, projects: Sequence[Project]) -> list[Piece]:
    """What was handed in during the event counts whenever it is accepted, even afterwards."""
    replaced = Submission.objects.filter(
        task=OuterRef("task"), kind__in=REPLACING, pk__gt=OuterRef("pk"), pk__lte=OuterRef("task__accepted")
    )
    accepted = submissions_in(event, projects).filter(
        ~Exists(replaced), kind__in=[Kind.MAPPED, Kind.VOTE], task__accepted__gte=F("pk")
    )
    review = Review.objects.filter(submission=OuterRef("pk"), submission__needs_review=True)
    rows = _with_proof(accepted).values(
        *("author", "task", "kind", "seconds", "created_at", "proved_good"),
        project=F("task__project"),
        level=F("task__level"),
        result=F("task__accepted"),
        result_kind=F("task__accepted__kind"),
        began=F("lease__started_at"),
        reviewed_at=Subquery(review.values("created_at")[:1]),
    )
    labels = _standing(event, projects, accepted)
    return [
        Piece(
            author=row["author"],
            project=row["project"],
            task=row["task"],
            is_vote=row["kind"] != Kind.MAPPED,
            is_validated=row["level"] in (Level.VALIDATED, Level.CONFIRMED),
            was_fixed=row["result_kind"] == Kind.CORRECTION,
            proved_good=row["proved_good"],
            seconds=_between(row["began"], row["created_at"]) if row["seconds"] is None else row["seconds"],
            accepted_at=row["reviewed_at"] or row["created_at"],
            labels=labels[row["result"]],
        )
        for row in rows
    ]


def _standing(
    event: Event, projects: Sequence[Project], accepted: QuerySet[Submission]
) -> dict[int, list[Batch]]:
    labels = Label.objects.filter(standing_in__in=projects, submission__in=accepted.values("task__accepted"))
    rows = labels.values(
        "submission",
        "origin",
        maker=Coalesce("source__submission__author", "submission__author"),
    ).annotate(count=Count("pk"), old=Count("pk", Q(source__submission__created_at__lt=event.starts_at)))
    found: dict[int, list[Batch]] = defaultdict(list)
    for row in rows:
        # What was carried over from before the event is nobody's making in it.
        new, old = row["count"] - row["old"], row["old"]
        found[row["submission"]] += [Batch(row["origin"], row["maker"], new), Batch(row["origin"], None, old)]
    return found


def good_trials(event: Event, projects: Sequence[Project]) -> dict[int | None, int]:
    """How many of each person's votes and gold tasks proved good."""
    trials = _with_proof(submissions_in(event, projects).filter(kind__in=TRIALS)).filter(proved_good=True)
    return dict(trials.values_list("author").annotate(Count("pk")))


def sound_checks(event: Event, projects: Sequence[Project]) -> list[Check]:
    reviews = Review.objects.filter(
        submission__task__project__in=projects,
        created_at__gte=event.starts_at,
        created_at__lt=event.ends_at,
        reviewer__isnull=False,
        verdict__in=ON_SUBMISSION + ON_REVIEW,
    )
    evidence = Evidence.objects.filter(
        submission=OuterRef("submission"), person=OuterRef("reviewer"), of_review=True
    )
    rows = reviews.annotate(proved_good=_weightiest(evidence)).values_list(
        "reviewer", "lease__started_at", "created_at", "audit__verdict", "proved_good"
    )
    checks, previous = [], dict[int, datetime]()
    for reviewer, leased_at, given_at, audit, proved_good in rows:
        # A lease may be fetched ahead, so the work on it began no sooner than the last verdict.
        began = leased_at and max(leased_at, previous.get(reviewer, leased_at))
        previous[reviewer] = given_at
        if audit != Verdict.OVERTURN and proved_good is not False:
            checks.append(Check(reviewer, _between(began, given_at), bool(audit or proved_good)))
    return checks


def _between(start: datetime | None, end: datetime) -> float | None:
    return (end - start).total_seconds() if start else None
