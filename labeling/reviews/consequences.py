"""What new evidence about a person means for their work that nobody has looked at."""

from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

from hub.prepared import insert, prepared
from hub.projects.models import Policy, Project
from labeling.reviews.models import Ruling
from labeling.reviews.policy import passes
from labeling.reviews.trust import Trust, trusts
from labeling.tasks import leases, states
from labeling.tasks.grading import reopen_unfinished
from labeling.tasks.models import Submission, Task

Act, Reason = Ruling.Act, Submission.Reason


def settle(project: Project, tasks: Sequence[Task], people: Iterable[int] = ()) -> None:
    """Bring tasks up to date, and then the unreviewed work of `people` and of whomever that tells on."""
    waiting, done = states.refresh(project, tasks) | set(people), set()
    while waiting and project.policy == Policy.SAMPLE:
        person = min(waiting)
        done.add(person)
        ruled = _rule_on(project, person)
        tasks, waiting = [*tasks, *ruled], (waiting | states.refresh(project, ruled)) - done
    if project.recipe.shape == "grade":
        reopen_unfinished(project, project.tasks.filter(pk__in=[task.pk for task in tasks]))


def _rule_on(project: Project, person: int) -> list[Task]:
    trust = trusts(project, [person])[person]
    if not trust.checks:
        # Nothing speaks for them or against them, however much of their work is waiting.
        return []
    acts = {task: act for task in _unseen(project, person) if (act := _act(task, trust))}
    insert([Ruling(submission_id=task.latest_id, act=act) for task, act in acts.items()])
    return list(acts)


@prepared
def _unseen(project: Project, person: int) -> QuerySet[Task]:
    theirs = Submission.objects.filter(author=person, kind=Submission.Kind.MAPPED, reviews=None)
    # A task that someone has open keeps its state, or their answer would come too late.
    unseen = project.tasks.filter(Q(latest__in=theirs) & ~Q(leases.held()))
    return unseen.select_related("latest").defer("latest__ground")


def _act(task: Task, trust: Trust) -> str | None:
    submission, is_accepted = task.latest, task.state == Task.State.ACCEPTED
    assert submission
    # These wait for a validator whatever is known of the mapper.
    if submission.reason in (Reason.NEWCOMER, Reason.LATE_WORK, Reason.OUTSIDE):
        return None
    # Another mapper's time is cheaper than a validator's, but no task is handed round twice.
    # The random share has to be reviewed, or it would speak only for the good.
    if trust.is_distrusted and not task.is_second_try and not submission.is_random:
        return Act.REOPEN
    if is_accepted:
        return None if trust.is_trusted or not trust.checks else Act.RECALL
    return Act.RELEASE if passes(trust, submission.signs) else None
