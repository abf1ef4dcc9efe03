"""Gold tasks: confirmed ones that are handed out again, unannounced, to measure mappers."""

import random
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from hub.accounts.models import Role, User
from hub.errors import Conflict
from hub.prepared import prepared
from hub.projects.models import Policy, Project
from hub.projects.roles import require_role
from labeling.reviews.agreement import agreement
from labeling.reviews.evidence import gold_evidence
from labeling.reviews.trust import trust_of
from labeling.tasks.answers import Answer
from labeling.tasks.models import Label, Lease, Level, Submission, Task
from labeling.tasks.recording import record_answer
from labeling.tasks.surroundings import Surroundings

# Of a trusted mapper's tasks, and of any other's.
SHARES = (0.08, 0.3)


@transaction.atomic
def set_gold(task: Task, expert: User, is_gold: bool) -> None:
    require_role(expert, task.project, Role.EXPERT)
    task.project.lock()
    eligible = confirmed(task.project) if is_gold else task.project.tasks
    if not eligible.filter(pk=task.pk).update(is_gold=is_gold):
        raise Conflict(_("Only a task that an expert has confirmed can be a gold task."))


def confirmed(project: Project) -> QuerySet[Task]:
    return project.tasks.filter(state=Task.State.ACCEPTED, level=Level.CONFIRMED)


def gold_for(project: Project, mapper: User) -> Task | None:
    """Now and then, one that this person has never held. Never as their first task, which is reviewed."""
    if project.policy == Policy.SOLO:
        return None
    task = _unmet.first(project, mapper)
    if task is None or not mapper.submissions.filter(task__project=project).exists():
        return None
    task.project = project
    return task if random.random() < SHARES[not trust_of(project, mapper).is_trusted] else None


@prepared
def _unmet(project: Project, mapper: User) -> QuerySet[Task]:
    met = Exists(Lease.objects.filter(task=OuterRef("pk"), holder=mapper))
    return confirmed(project).filter(~met, is_gold=True).order_by("?")[:1]


def record_gold(lease: Lease, answer: Answer, is_done: bool) -> Submission:
    """It changes nothing in the task. It only tells on its mapper, who fails it by calling it unmappable."""
    task, shape = lease.task, lease.task.project.recipe.shape
    known = list(task.accepted.labels.all()) if task.accepted else []

    def judged(labels: Sequence[Label], around: Surroundings) -> dict[str, float]:
        return {"agreement": is_done * agreement(shape, labels, known, task.project.recipe.number)}

    submission = record_answer(lease, answer, Submission.Kind.GOLD, judged)
    for piece in gold_evidence(submission):
        piece.shape = shape
        piece.save()
    return submission
