"""Who gets which task."""

from datetime import datetime, timedelta
from enum import Enum, auto
from functools import partial

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hub.accounts.models import Role, User
from hub.errors import Conflict, NotAllowed
from hub.prepared import prepared
from hub.projects.models import Policy, Project
from hub.projects.roles import has_role, require_role
from labeling.reviews import queue
from labeling.reviews.gold import gold_for
from labeling.reviews.late import tasks_with_late_work
from labeling.reviews.models import Review, Withdrawal
from labeling.reviews.trust import trust_of
from labeling.tasks import leases
from labeling.tasks.frontier import first_free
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


class Turn(Enum):
    """The order in which tasks are mapped. All but the open ones were returned."""

    OWN = auto()
    ABANDONED = auto()
    OPEN = auto()
    RESERVED = auto()


class Choice(Enum):
    """Which tasks someone is content with."""

    # Nobody has it, even for later, and they have not given it back.
    UNTOUCHED = auto()
    # The same, and it is not the one in their hand.
    NEXT = auto()
    # Someone may have fetched it for later.
    NEW = auto()
    # They may have given it back, too.
    FREE = auto()


def claim(project: Project, user: User, purpose: Purpose, task_id: int | None = None) -> Lease:
    """Lease the named task, or the next one. Someone who already holds one gets it again."""
    require_role(user, project, ROLES[purpose])
    choices = [Choice.UNTOUCHED, Choice.NEW, Choice.FREE]
    favourite = None if task_id else _favourite(project, user, purpose, choices[0])
    with transaction.atomic():
        for lease in _own_leases(project, user, purpose):
            if task_id in (None, lease.task_id) and leases.is_current(lease):
                return leases.renew(lease)
        if task_id:
            task = _named(project, user, purpose, task_id)
            return leases.begin(task, user, purpose, trial=_trial(task, purpose))
        return _begin_first(project, user, purpose, choices, favourite, ahead=False)


def claim_ahead(project: Project, user: User, purpose: Purpose) -> Lease:
    """Lease the task to do after the one in hand. It leaves nobody else without work."""
    require_role(user, project, ROLES[purpose])
    favourite = _favourite(project, user, purpose, Choice.NEXT)
    with transaction.atomic():
        for lease in _own_leases(project, user, purpose):
            if lease.is_ahead and leases.is_current(lease):
                return leases.renew(lease, ahead=True)
        return _begin_first(project, user, purpose, [Choice.NEXT], favourite, ahead=True)


def in_serving_order(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.order_by("-priority", "pk")


def waiting_for(project: Project, user: User, purpose: Purpose) -> QuerySet[Task]:
    """The tasks that this person could be given, whether or not someone holds them now."""
    if not has_role(user, project, ROLES[purpose]):
        return project.tasks.none()
    if purpose == Purpose.MAP:
        return project.tasks.filter(_is_untried(user, _voters(project)), state__in=Task.TO_MAP)
    return _to_check(
        project, user, purpose, tasks_with_late_work(project) if purpose == Purpose.REVIEW else []
    )


def _to_check(project: Project, user: User, purpose: Purpose, late: list[int]) -> QuerySet[Task]:
    others = _free_of_own_work(project.tasks.all(), user, purpose)
    if purpose == Purpose.AUDIT:
        return others.filter(awaits_audit=True)
    submitted = others.filter(awaits_review=True)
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


def _own_leases(project: Project, user: User, purpose: Purpose) -> list[Lease]:
    """Those in hand come first. It also checks that they may work here, and locks the project."""
    project.lock()
    if _withdrawals(project, user):
        raise NotAllowed(_("An organiser has withdrawn your work in this project. Ask them about it."))
    mine = [lease for lease in _unended(user, purpose) if lease.task.project_id == project.pk]
    for lease in mine:
        lease.holder, lease.task.project = user, project
    return mine


@prepared
def _withdrawals(project: Project, user: User) -> QuerySet[Withdrawal, int]:
    return project.withdrawals.filter(person=user, undone_at=None).values_list("pk", flat=True)


@prepared
def _unended(user: User, purpose: Purpose) -> QuerySet[Lease]:
    mine = Lease.objects.filter(holder=user, purpose=purpose, ended=False)
    return mine.select_related("task").order_by("is_ahead", "-expires_at")


def _voters(project: Project, purpose: Purpose = Purpose.MAP) -> int:
    """How many people answer a task side by side, or 0 if it has one holder."""
    return project.votes if purpose == Purpose.MAP and project.policy == Policy.CONSENSUS else 0


def _suits(user: User, choice: Choice, voters: int) -> Q:
    suits = _has_room(voters, counting_ahead=choice in (Choice.UNTOUCHED, Choice.NEXT))
    if choice == Choice.NEXT:
        suits &= ~Q(Exists(leases.live().filter(task=OuterRef("pk"), holder=user)))
    if choice != Choice.FREE:
        suits &= ~Q(Exists(Lease.objects.filter(task=OuterRef("pk"), holder=user, given_back=True)))
    return suits


def _trial(task: Task, purpose: Purpose) -> str:
    is_vote = purpose == Purpose.MAP and task.project.policy == Policy.CONSENSUS and task.state in Task.TO_MAP
    return Trial.VOTE if is_vote else ""


def _has_room(voters: int, counting_ahead: bool) -> Q:
    """Whether one more person can have the task."""
    free = ~Q(leases.spoken_for() if counting_ahead else leases.held())
    return free & Q(votes__lt=voters - leases.voters(counting_ahead)) if voters else free


def _favourite(project: Project, user: User, purpose: Purpose, choice: Choice) -> Task | None:
    """A long backlog of reviews is weighed before the lock is taken, so that mappers do not wait for that."""
    return _first(project, user, purpose, choice) if purpose == Purpose.REVIEW else None


def _begin_first(
    project: Project, user: User, purpose: Purpose, choices: list[Choice], favourite: Task | None, ahead: bool
) -> Lease:
    if favourite:
        late = tasks_with_late_work(project)
        favourite = _still_waiting.first(project, user, late, favourite, waiting=_TO_REVIEW[choices[0]])
    for choice in choices:
        if task := favourite or _first(project, user, purpose, choice):
            task.project = project
            # Only while there is real work too, or gold would give itself away.
            if purpose == Purpose.MAP and task.state == Task.State.OPEN and (gold := gold_for(project, user)):
                return leases.begin(gold, user, purpose, ahead, Trial.GOLD)
            return leases.begin(task, user, purpose, ahead, _trial(task, purpose))
    if project.tasks.filter(has_work=True).exists():
        raise NothingToDo(str(NOTHING[purpose]))
    raise NothingToDo(_("There is nothing to grade until an organiser imports footprints."))


def _first(project: Project, user: User, purpose: Purpose, choice: Choice) -> Task | None:
    if purpose == Purpose.AUDIT:
        return queue.next_to_audit(_to_check(project, user, purpose, []).filter(_suits(user, choice, 0)))
    if purpose == Purpose.REVIEW:
        return queue.next_to_review(project, user, _TO_REVIEW[choice])
    is_distrusted = project.policy == Policy.SAMPLE and trust_of(project, user).is_distrusted
    long_ago = timezone.now() - RESERVED

    def find(turn: Turn, start: float | None = None) -> Task | None:
        return _to_map.first(
            project,
            user,
            long_ago,
            start,
            turn=turn,
            choice=choice,
            voters=_voters(project),
            is_distrusted=is_distrusted,
        )

    # Returned tasks are few, and often there are none.
    for turn in Turn if _returned(project) else [Turn.OPEN]:
        if task := first_free(project, partial(find, turn)) if turn == Turn.OPEN else find(turn):
            return task
    return None


def _to_review(choice: Choice) -> queue.Waiting:
    return lambda project, user, late: _to_check(project, user, Purpose.REVIEW, late).filter(
        _suits(user, choice, 0)
    )


_TO_REVIEW = {choice: _to_review(choice) for choice in Choice}


@prepared
def _still_waiting(
    project: Project, user: User, late: list[int], task: Task, *, waiting: queue.Waiting
) -> QuerySet[Task]:
    return waiting(project, user, late).filter(pk=task.pk)


@prepared
def _returned(project: Project) -> QuerySet[Task, int]:
    return project.tasks.filter(state=Task.State.RETURNED).values_list("pk", flat=True)[:1]


@prepared
def _to_map(
    project: Project,
    user: User,
    long_ago: datetime,
    start: float | None,
    *,
    turn: Turn,
    choice: Choice,
    voters: int,
    is_distrusted: bool,
) -> QuerySet[Task]:
    tasks = in_serving_order(
        project.tasks.filter(_suits(user, choice, voters)).filter(_is_untried(user, voters))
    )
    has_waited = Q(changed_at__lt=long_ago)
    if is_distrusted:
        tasks = tasks.filter(has_waited | Q(is_second_try=False, state=Task.State.OPEN))
    if turn == Turn.OPEN:
        return tasks.filter(Q() if start is None else Q(priority__lte=start), state=Task.State.OPEN)[:1]
    # While an expert has yet to settle a dispute, mapping it again would be the end of that.
    returned = tasks.filter(
        ~Q(queue.is_disputed(), awaits_audit=True) | has_waited, state=Task.State.RETURNED
    )
    whose = {Turn.OWN: Q(latest__author=user), Turn.ABANDONED: has_waited | Q(latest__author=None)}
    return returned.filter(whose.get(turn, Q()))[:1]


def _is_untried(user: User, voters: int) -> Q:
    """Nobody votes twice in a round, or gives the second try at their own work."""
    theirs = Submission.objects.filter(task=OuterRef("pk"), author=user)
    if voters:
        this_round = Q(pk__gt=F("task__latest")) | Q(task__latest=None)
        return Q(~Exists(theirs.filter(this_round, kind=Submission.Kind.VOTE)))
    return Q(is_second_try=False) | ~Q(Exists(theirs.filter(rulings__act="reopen")))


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
    if not named.filter(_has_room(_voters(project, purpose), counting_ahead=False)).exists():
        raise TaskUnavailable(_("Someone is working on task %(id)s now.") % {"id": task_id})
    return task
