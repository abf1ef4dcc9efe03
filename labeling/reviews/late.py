"""Work that came after its task had gone to someone else. It waits until a validator has seen it."""

from django.db.models import Exists, F, OuterRef, QuerySet

from hub.prepared import prepared
from hub.projects.models import Project
from labeling.reviews.models import Ruling, Verdict
from labeling.tasks.models import Lease, Submission, Task


def _waiting() -> QuerySet[Submission]:
    withdrawn = Ruling.objects.filter(
        submission=OuterRef("pk"), withdrawal__isnull=False, withdrawal__undone_at=None
    )
    return Submission.objects.filter(kind=Submission.Kind.LATE, reviews=None).exclude(Exists(withdrawn))


def has_late_work(task: Task) -> bool:
    return bool(_waiting_on(task))


@prepared
def _waiting_on(task: Task) -> QuerySet[Submission]:
    return _waiting().filter(task=task).order_by("pk")


@prepared
def tasks_with_late_work(project: Project) -> QuerySet[Submission, int]:
    # The sum keeps SQLite from visiting every task of the project.
    mine = _waiting().alias(project=F("task__project") + 0).filter(project=project.pk)
    return mine.values_list("task", flat=True)


def late_work_for(lease: Lease) -> list[Submission]:
    """What this validator is shown. Anything that comes while they are at it waits for another look."""
    if lease.purpose != Lease.Purpose.REVIEW:
        return []
    return [each for each in _waiting_on(lease.task) if each.created_at < lease.started_at]


def settle(lease: Lease, correction: Submission | None) -> None:
    """Record whether the validator took anything from each piece of late work."""
    used = set(correction.labels.values_list("source__submission", flat=True)) if correction else set()
    for late in late_work_for(lease):
        verdict = Verdict.USE if late.pk in used else Verdict.SET_ASIDE
        late.reviews.create(reviewer=lease.holder, lease=lease, verdict=verdict)
