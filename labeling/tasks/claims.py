"""Who gets which task."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from hub.accounts.models import Role, User
from hub.errors import Conflict, NotAllowed
from hub.projects.models import Policy, Project
from labeling.reviews.models import Review
from labeling.tasks import leases
from labeling.tasks.models import Lease, Level, Submission, Task

Purpose = Lease.Purpose
ROLES = {Purpose.MAP: Role.MAPPER, Purpose.REVIEW: Role.VALIDATOR, Purpose.AUDIT: Role.EXPERT}
# A returned task waits this long for its own mapper, who learns most from putting it right.
RESERVED = timedelta(minutes=15)
NOTHING = {
    Purpose.MAP: "Every task is mapped or being mapped. Thank you!",
    Purpose.REVIEW: "No work of other people is waiting for review.",
    Purpose.AUDIT: "No review by other people is waiting for an expert.",
}


class NothingToDo(Conflict):
    code = "nothing_to_do"


class TaskUnavailable(Conflict):
    code = "task_unavailable"


@transaction.atomic
def claim(project: Project, user: User, purpose: Purpose, task_id: int | None = None) -> Lease:
    """Lease the named task, or the next one. Someone who already holds one gets it again."""
    user.require(ROLES[purpose])
    project.lock()
    mine = user.leases.filter(task__project=project, purpose=purpose, ended=False).select_related("task")
    for lease in mine.filter(task=task_id) if task_id else mine.order_by("-expires_at"):
        if leases.is_current(lease):
            return leases.renew(lease)
    if task_id:
        return leases.begin(_named(project, user, purpose, task_id), user, purpose)

    gave_back = Exists(Lease.objects.filter(task=OuterRef("pk"), holder=user, given_back=True))
    for wanted in (~gave_back, gave_back):
        for tasks in _queues(project, user, purpose):
            if task := tasks.filter(wanted, ~leases.held()).first():
                return leases.begin(task, user, purpose)
    raise NothingToDo(NOTHING[purpose])


def in_serving_order(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.order_by("-priority", "pk")


def waiting_for(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person could be given, whether or not someone holds them now."""
    if not user.has_role(ROLES[purpose]):
        return project.tasks.none()
    if purpose == Purpose.MAP:
        return project.tasks.filter(state__in=Task.TO_MAP)
    others = _free_of_own_work(project.tasks.all(), user, purpose)
    return (
        others.filter(state=Task.State.SUBMITTED)
        if purpose == Purpose.REVIEW
        else others.filter(awaits_audit=True)
    )


def claimable(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person may ask for by name."""
    tasks = waiting_for(project, user, purpose)
    accepted = project.tasks.filter(state=Task.State.ACCEPTED)
    if purpose == Purpose.MAP and (project.policy == Policy.SOLO or user.is_organiser):
        return tasks | accepted
    if purpose == Purpose.REVIEW and user.has_role(Role.VALIDATOR):
        return tasks | _free_of_own_work(accepted.filter(level=Level.UNREVIEWED), user, purpose)
    return tasks


def _queues(project: Project, user: User, purpose: Purpose) -> Iterator[QuerySet[Task]]:
    if purpose != Purpose.MAP:
        yield waiting_for(project, user, purpose).order_by("changed_at")
        return
    returned = in_serving_order(project.tasks.filter(state=Task.State.RETURNED))
    yield returned.filter(latest__author=user)
    yield returned.filter(changed_at__lt=timezone.now() - RESERVED)
    yield in_serving_order(project.tasks.filter(state=Task.State.OPEN))
    yield returned


def _free_of_own_work(tasks: QuerySet[Task], user: User, purpose: Purpose) -> QuerySet[Task]:
    """Any earlier submission or fix counts as one's own work, since its shapes may have been carried on."""
    tasks = tasks.filter(~Exists(Submission.objects.filter(task=OuterRef("pk"), author=user)))
    if purpose == Purpose.AUDIT:
        return tasks.filter(~Exists(Review.objects.filter(submission=OuterRef("latest"), reviewer=user)))
    return tasks


def _named(project: Project, user: User, purpose: Purpose, task_id: int) -> Task:
    task = project.tasks.filter(pk=task_id).annotate(is_held=leases.held()).first()
    if task is None:
        raise TaskUnavailable(f"{project} has no task {task_id}.")
    if purpose != Purpose.MAP and not _free_of_own_work(project.tasks.filter(pk=task_id), user, purpose):
        raise NotAllowed("Nobody checks their own work. Someone else has to take this task.")
    if not claimable(project, user, purpose).filter(pk=task_id).exists():
        raise TaskUnavailable(f"{task} is {task.get_state_display().lower()}, with nothing to {purpose}.")
    if task.is_held:
        raise TaskUnavailable(f"Someone is working on task {task_id} now.")
    return task
