"""Who gets which task."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hub.accounts.models import Role, User
from hub.errors import Conflict, NotAllowed
from hub.projects.models import Policy, Project
from hub.projects.roles import has_role, require_role
from labeling.reviews.late import tasks_with_late_work
from labeling.reviews.models import Review
from labeling.tasks import leases
from labeling.tasks.models import Lease, Level, Submission, Task

Purpose = Lease.Purpose
ROLES = {Purpose.MAP: Role.MAPPER, Purpose.REVIEW: Role.VALIDATOR, Purpose.AUDIT: Role.EXPERT}
# A returned task waits this long for its own mapper, who learns most from putting it right.
RESERVED = timedelta(minutes=15)
NOTHING = {
    Purpose.MAP: gettext_lazy("Every task is mapped or being mapped. Thank you!"),
    Purpose.REVIEW: gettext_lazy("No work of other people is waiting for review."),
    Purpose.AUDIT: gettext_lazy("No review by other people is waiting for an expert."),
}


class NothingToDo(Conflict):
    code = "nothing_to_do"


class TaskUnavailable(Conflict):
    code = "task_unavailable"


@transaction.atomic
def claim(project: Project, user: User, purpose: Purpose, task_id: int | None = None) -> Lease:
    """Lease the named task, or the next one. Someone who already holds one gets it again."""
    mine = _own_leases(project, user, purpose)
    for lease in mine.filter(task=task_id) if task_id else mine.order_by("is_ahead", "-expires_at"):
        if leases.is_current(lease):
            return leases.renew(lease)
    if task_id:
        return leases.begin(_named(project, user, purpose, task_id), user, purpose)

    new, free = ~_gave_back(user), ~Q(leases.held())
    return _begin_first(
        project, user, purpose, [new & ~Q(leases.spoken_for()), new & free, free], ahead=False
    )


@transaction.atomic
def claim_ahead(project: Project, user: User, purpose: Purpose) -> Lease:
    """Lease the task to do after the one in hand. It leaves nobody else without work."""
    for lease in _own_leases(project, user, purpose).filter(is_ahead=True):
        if leases.is_current(lease):
            return leases.renew(lease, ahead=True)
    return _begin_first(project, user, purpose, [~_gave_back(user) & ~Q(leases.spoken_for())], ahead=True)


def _own_leases(project: Project, user: User, purpose: Purpose) -> QuerySet[Lease]:
    """It also checks the role, and locks the project."""
    require_role(user, project, ROLES[purpose])
    project.lock()
    return user.leases.filter(task__project=project, purpose=purpose, ended=False).select_related("task")


def _gave_back(user: User) -> Q:
    return Q(Exists(Lease.objects.filter(task=OuterRef("pk"), holder=user, given_back=True)))


def _begin_first(project: Project, user: User, purpose: Purpose, choices: list[Q], ahead: bool) -> Lease:
    for wanted in choices:
        for tasks in _queues(project, user, purpose):
            if task := tasks.filter(wanted).first():
                return leases.begin(task, user, purpose, ahead)
    if project.tasks.filter(has_work=True).exists():
        raise NothingToDo(str(NOTHING[purpose]))
    raise NothingToDo(_("There is nothing to grade until an organiser imports footprints."))


def in_serving_order(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.order_by("-priority", "pk")


def waiting_for(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person could be given, whether or not someone holds them now."""
    if not has_role(user, project, ROLES[purpose]):
        return project.tasks.none()
    if purpose == Purpose.MAP:
        return project.tasks.filter(state__in=Task.TO_MAP)
    others = _free_of_own_work(project.tasks.all(), user, purpose)
    if purpose == Purpose.AUDIT:
        return others.filter(awaits_audit=True)
    submitted = others.filter(state=Task.State.SUBMITTED)
    late = tasks_with_late_work(project)
    return submitted | others.filter(pk__in=late, state__in=Task.SETTLED) if late else submitted


def claimable(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person may ask for by name."""
    tasks = waiting_for(project, user, purpose)
    accepted = project.tasks.filter(state=Task.State.ACCEPTED)
    if purpose == Purpose.MAP and (project.policy == Policy.SOLO or user.is_organiser):
        return tasks | project.tasks.filter(state__in=Task.SETTLED)
    if purpose == Purpose.REVIEW and has_role(user, project, Role.VALIDATOR):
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
        raise TaskUnavailable(_("%(project)s has no task %(id)s.") % {"project": project, "id": task_id})
    if purpose != Purpose.MAP and not _free_of_own_work(project.tasks.filter(pk=task_id), user, purpose):
        raise NotAllowed(_("Nobody checks their own work. Someone else has to take this task."))
    if not claimable(project, user, purpose).filter(pk=task_id).exists():
        raise TaskUnavailable(
            _("There is nothing for you to do in task %(id)s. Its state is: %(state)s.")
            % {"id": task_id, "state": task.get_state_display().lower()}
        )
    if task.is_held:
        raise TaskUnavailable(_("Someone is working on task %(id)s now.") % {"id": task_id})
    return task
