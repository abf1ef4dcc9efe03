"""Work that came after its task had gone to someone else. It waits until a validator has seen it."""

from django.db.models import Exists, F, OuterRef, QuerySet

from hub.projects.models import Project
from labeling.reviews.models import Ruling, Verdict
from labeling.tasks.models import Lease, Submission, Task


def _waiting() -> QuerySet[Submission]:
    withdrawn = Ruling.objects.filter(
        submission=OuterRef("pk"), withdrawal__isnull=False, withdrawal__undone_at=None
    )
    return Submission.objects.filter(kind=Submission.Kind.LATE, reviews=None).exclude(Exists(withdrawn))


def has_late_work(task: Task) -> bool:
    return _waiting().filter(task=task).exists()


def tasks_with_late_work(project: Project) -> list[int]:
    # The sum keeps SQLite from visiting every task of the project.
    mine = _waiting().alias(project=F("task__project") + 0).filter(project=project.pk)
    return list(mine.values_list("task", flat=True))


def late_work_for(lease: Lease) -> list[Submission]:
    """What this validator is shown. Anything that comes while they are at it waits for another look."""
    if lease.purpose != Lease.Purpose.REVIEW:
        return []
    return list(_waiting().filter(task=lease.task, created_at__lt=lease.started_at).order_by("pk"))


def settle(lease: Lease, correction: Submission | None) -> None:
    """Record whether the validator took anything from each piece of late work."""
    used = set(correction.labels.values_list("source__submission", flat=True)) if correction else set()
    for late in late_work_for(lease):
        verdict = Verdict.USE if late.pk in used else Verdict.SET_ASIDE
        late.reviews.create(reviewer=lease.holder, lease=lease, verdict=verdict)
