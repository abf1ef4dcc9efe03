"""Who gets which task."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hub.accounts.models import Role, User
from hub.errors import Conflict, NotAllowed
from hub.projects.models import Policy, Project
from hub.projects.roles import has_role, require_role
from labeling.reviews import queue
from labeling.reviews.gold import gold_for
from labeling.reviews.late import tasks_with_late_work
from labeling.reviews.models import Review
from labeling.reviews.trust import trust_of
from labeling.tasks import leases
from labeling.tasks.models import Lease, Level, Submission, Task

Purpose = Lease.Purpose
Trial = Lease.Trial
ROLES = {Purpose.MAP: Role.MAPPER, Purpose.REVIEW: Role.VALIDATOR, Purpose.AUDIT: Role.EXPERT}
# A returned task waits this long for its own mapper, who learns most from putting it right, and a task that
# needs a second try waits as long for someone who is not distrusted.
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
        task = _named(project, user, purpose, task_id)
        return leases.begin(task, user, purpose, trial=_trial(task, purpose))

    new, free = ~_gave_back(user), _has_room(project, purpose, counting_ahead=False)
    choices = [new & _has_room(project, purpose, counting_ahead=True), new & free, free]
    return _begin_first(project, user, purpose, choices, ahead=False)


@transaction.atomic
def claim_ahead(project: Project, user: User, purpose: Purpose) -> Lease:
    """Lease the task to do after the one in hand. It leaves nobody else without work."""
    for lease in _own_leases(project, user, purpose).filter(is_ahead=True):
        if leases.is_current(lease):
            return leases.renew(lease, ahead=True)
    in_hand = Exists(leases.live().filter(task=OuterRef("pk"), holder=user))
    wanted = ~_gave_back(user) & ~Q(in_hand) & _has_room(project, purpose, counting_ahead=True)
    return _begin_first(project, user, purpose, [wanted], ahead=True)


def in_serving_order(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.order_by("-priority", "pk")


def waiting_for(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person could be given, whether or not someone holds them now."""
    if not has_role(user, project, ROLES[purpose]):
        return project.tasks.none()
    if purpose == Purpose.MAP:
        return _not_yet_tried(project, user).filter(state__in=Task.TO_MAP)
    others = _free_of_own_work(project.tasks.all(), user, purpose)
    if purpose == Purpose.AUDIT:
        return others.filter(awaits_audit=True)
    submitted = others.filter(awaits_review=True)
    late = tasks_with_late_work(project)
    return submitted | others.filter(pk__in=late, state__in=Task.SETTLED) if late else submitted


def claimable(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person may ask for by name."""
    tasks = waiting_for(project, user, purpose)
    if not has_role(user, project, ROLES[purpose]):
        return tasks
    if purpose == Purpose.MAP:
        may_redo = project.policy == Policy.SOLO or user.is_organiser
        return tasks | project.tasks.filter(state__in=Task.SETTLED) if may_redo else tasks
    others = _free_of_own_work(project.tasks.all(), user, purpose)
    if purpose == Purpose.AUDIT:
        return others.filter(queue.is_auditable())
    return tasks | others.filter(state=Task.State.ACCEPTED, level=Level.UNREVIEWED)


def _own_leases(project: Project, user: User, purpose: Purpose) -> QuerySet[Lease]:
    """It also checks that they may work here, and locks the project."""
    require_role(user, project, ROLES[purpose])
    project.lock()
    if project.withdrawals.filter(person=user, undone_at=None).exists():
        raise NotAllowed(_("An organiser has withdrawn your work in this project. Ask them about it."))
    return user.leases.filter(task__project=project, purpose=purpose, ended=False).select_related("task")


def _gave_back(user: User) -> Q:
    return Q(Exists(Lease.objects.filter(task=OuterRef("pk"), holder=user, given_back=True)))


def _trial(task: Task, purpose: Purpose) -> str:
    is_vote = purpose == Purpose.MAP and task.project.policy == Policy.CONSENSUS and task.state in Task.TO_MAP
    return Trial.VOTE if is_vote else ""


def _has_room(project: Project, purpose: Purpose, counting_ahead: bool) -> Q:
    """Whether one more person can have the task."""
    free = ~Q(leases.spoken_for() if counting_ahead else leases.held())
    if purpose != Purpose.MAP or project.policy != Policy.CONSENSUS:
        return free
    return free & Q(votes__lt=project.votes - leases.voters(counting_ahead))


def _begin_first(project: Project, user: User, purpose: Purpose, choices: list[Q], ahead: bool) -> Lease:
    for wanted in choices:
        if task := _first(project, user, purpose, wanted):
            # Only while there is real work too, or gold would give itself away.
            if purpose == Purpose.MAP and task.state == Task.State.OPEN and (gold := gold_for(project, user)):
                return leases.begin(gold, user, purpose, ahead, Trial.GOLD)
            return leases.begin(task, user, purpose, ahead, _trial(task, purpose))
    if project.tasks.filter(has_work=True).exists():
        raise NothingToDo(str(NOTHING[purpose]))
    raise NothingToDo(_("There is nothing to grade until an organiser imports footprints."))


def _first(project: Project, user: User, purpose: Purpose, wanted: Q) -> Task | None:
    if purpose == Purpose.MAP:
        return next(filter(None, (tasks.filter(wanted).first() for tasks in _to_map(project, user))), None)
    waiting = waiting_for(project, user, purpose).filter(wanted)
    return (
        queue.next_to_audit(waiting) if purpose == Purpose.AUDIT else queue.next_to_review(project, waiting)
    )


def _to_map(project: Project, user: User) -> Iterator[QuerySet[Task]]:
    tasks, long_ago = (
        in_serving_order(_not_yet_tried(project, user)),
        Q(changed_at__lt=timezone.now() - RESERVED),
    )
    if project.policy == Policy.SAMPLE and trust_of(project, user).is_distrusted:
        tasks = tasks.filter(long_ago | Q(is_second_try=False, state=Task.State.OPEN))
    # While an expert has yet to settle a dispute, mapping it again would be the end of that.
    returned = tasks.filter(~Q(queue.is_disputed(), awaits_audit=True) | long_ago, state=Task.State.RETURNED)
    yield returned.filter(latest__author=user)
    yield returned.filter(long_ago | Q(latest__author=None))
    yield tasks.filter(state=Task.State.OPEN)
    yield returned


def _not_yet_tried(project: Project, user: User) -> QuerySet[Task]:
    """Nobody votes twice in a round, or gives the second try at their own work."""
    theirs = Submission.objects.filter(task=OuterRef("pk"), author=user)
    if project.policy == Policy.CONSENSUS:
        this_round = Q(pk__gt=F("task__latest")) | Q(task__latest=None)
        return project.tasks.filter(~Exists(theirs.filter(this_round, kind=Submission.Kind.VOTE)))
    return project.tasks.filter(Q(is_second_try=False) | ~Q(Exists(theirs.filter(rulings__act="reopen"))))


def _free_of_own_work(tasks: QuerySet[Task], user: User, purpose: Purpose) -> QuerySet[Task]:
    """Any earlier submission or fix counts as one's own work, since its shapes may have been carried on."""
    tasks = tasks.filter(~Exists(Submission.objects.filter(task=OuterRef("pk"), author=user)))
    if purpose == Purpose.AUDIT:
        return tasks.filter(~Exists(Review.objects.filter(submission=OuterRef("latest"), reviewer=user)))
    return tasks


def _named(project: Project, user: User, purpose: Purpose, task_id: int) -> Task:
    named = project.tasks.filter(pk=task_id)
    task = named.first()
    if task is None:
        raise TaskUnavailable(_("%(project)s has no task %(id)s.") % {"project": project, "id": task_id})
    if purpose != Purpose.MAP and not _free_of_own_work(named, user, purpose):
        raise NotAllowed(_("Nobody checks their own work. Someone else has to take this task."))
    if not claimable(project, user, purpose).filter(pk=task_id).exists():
        raise TaskUnavailable(
            _("There is nothing for you to do in task %(id)s. Its state is: %(state)s.")
            % {"id": task_id, "state": task.get_state_display().lower()}
        )
    if not named.filter(_has_room(project, purpose, counting_ahead=False)).exists():
        raise TaskUnavailable(_("Someone is working on task %(id)s now.") % {"id": task_id})
    return task
