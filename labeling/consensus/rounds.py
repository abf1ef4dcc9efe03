"""A round of blind votes on a task, and its end."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import transaction

from hub.projects.models import Policy, Project
from labeling.consensus.combining import Combined, combine
from labeling.reviews.models import Reliability
from labeling.reviews.outcome import HISTORY, outcome_of
from labeling.reviews.policy import with_chance
from labeling.reviews.signs import suspicion
from labeling.tasks import states
from labeling.tasks.grading import reopen_unfinished
from labeling.tasks.models import Submission, Task
from labeling.tasks.recording import record

Kind = Submission.Kind


def close_rounds(project: Project, tasks: Iterable[Task]) -> bool:
    """Combine the votes of those that have enough, and say whether any had. Hold the project's lock."""
    # Under any other policy no more votes will come, and those that did must not be lost.
    needed = project.votes if project.policy == Policy.CONSENSUS else 1
    complete = [task for task in tasks if task.votes >= needed and task.state in Task.TO_MAP]
    reliability = Reliability.objects.filter(project=project).first() if complete else None
    for task in complete:
        cast = task.submissions.filter(kind=Kind.VOTE).order_by("pk").prefetch_related("labels", *HISTORY)
        votes = [vote for vote in cast if outcome_of(vote).counts][-task.votes :]
        record_consensus(task, votes, combine(project, votes, reliability))
    states.refresh(project, complete)
    reopen_unfinished(project, project.tasks.filter(pk__in=[task.pk for task in complete]))
    return bool(complete)


def record_consensus(
    task: Task, votes: Sequence[Submission], combined: Combined, may_be_drawn: bool = True
) -> Submission:
    gone = Counter(key for vote in votes for key in vote.gone)
    kept = {label.footprint_id for label in combined.labels}
    signs = {"dissent": round(1 - combined.agreement, 2)}
    return record(
        task,
        combined.labels,
        kind=Kind.CONSENSUS,
        ground=task.geometry,
        votes=[vote.pk for vote in votes],
        gone=sorted(key for key, count in gone.items() if 2 * count > len(votes) and key not in kept),
        unsure=combined.unsure,
        agreement=combined.agreement,
        signs=signs,
        suspicion=suspicion(signs),
        **with_chance(Submission.Reason.DISSENT if combined.is_contested else None, may_be_drawn),
    )


@transaction.atomic
def follow_settings(project: Project) -> None:
    project.lock()
    close_rounds(project, project.tasks.filter(votes__gt=0))
