"""A mapper's questions to the validators."""

from uuid import UUID

import shapely
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.models import Role, User
from hub.errors import Conflict
from hub.prepared import prepared
from hub.projects.models import Project
from hub.projects.roles import require_role
from labeling.reviews.models import Question
from labeling.tasks.models import Lease, Task

MOST_UNANSWERED = 20


def ask(lease: Lease, key: UUID, text: str, about: shapely.Geometry | None = None) -> Question:
    """Store the question once, however often it is sent. The lease may be over by then."""
    mine = Question.objects.filter(author=lease.holder)
    if asked := mine.filter(key=key).first():
        return asked
    if mine.filter(task__project=lease.task.project_id, answered_at=None).count() >= MOST_UNANSWERED:
        raise Conflict(
            _("%(count)s of your questions are waiting already. Ask again when some are answered.")
            % {"count": MOST_UNANSWERED}
        )
    return Question.objects.get_or_create(
        author=lease.holder, key=key, defaults={"task": lease.task, "text": text, "about": about}
    )[0]


def answer(question: Question, validator: User, text: str) -> None:
    require_role(validator, question.task.project, Role.VALIDATOR)
    unanswered = Question.objects.filter(pk=question.pk, answered_at=None)
    if not unanswered.update(answer=text, answered_by=validator, answered_at=timezone.now()):
        raise Conflict(_("Someone has answered this question already."))
    question.refresh_from_db()


def questions_in(project: Project) -> QuerySet[Question]:
    return Question.objects.filter(task__project=project).select_related("author", "answered_by")


def questions_beside(task: Task, user: User, only_own: bool) -> list[Question]:
    """Those about this task, and this person's latest elsewhere, since an answer often comes a task later."""
    return _beside(task.project_id, task, user, only_own)


@prepared
def _beside(project_id: int, task: Task, user: User, only_own: bool) -> QuerySet[Question]:
    latest = Question.objects.filter(author=user, task__project=project_id).order_by("-pk")[:3]
    here = Q(task=task, author=user) if only_own else Q(task=task)
    return Question.objects.filter(here | Q(pk__in=latest)).select_related("author", "answered_by")
