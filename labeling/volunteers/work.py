"""What one person has done in each project, and what became of it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Max, Prefetch, Q, QuerySet
from django.utils.translation import gettext as _

from hub.accounts.models import User
from hub.projects.models import Project
from labeling.reviews.models import Question, Review, Ruling
from labeling.reviews.outcome import outcome_of
from labeling.reviews.trust import trust_of
from labeling.tasks.models import Label, Submission, Task
from labeling.volunteers.disguise import disguise
from labeling.volunteers.record import in_words

# These are accepted or returned on their own. The others only contribute to their task.
JUDGED = (
    Submission.Kind.MAPPED,
    Submission.Kind.IMPORTED,
    Submission.Kind.FOOTPRINTS,
    Submission.Kind.UNUSABLE,
    Submission.Kind.COMBINED,
)


@dataclass(frozen=True)
class Summary:
    project: Project
    tasks: int
    labels: int
    reviews: int
    record: str


@dataclass(frozen=True)
class Entry:
    submission: Submission
    state: str
    fate: str


def projects_of(user: User) -> QuerySet[Project]:
    """Those that they have taken part in, and may still see."""
    took_part = (
        Q(pk__in=user.submissions.values("task__project"))
        | Q(pk__in=user.reviews.values("submission__task__project"))
        | Q(pk__in=user.questions.values("task__project"))
    )
    return Project.objects.visible_to(user).filter(took_part).defer("area")


def summaries(user: User, projects: Iterable[Project]) -> list[Summary]:
    projects = list(projects)
    own = user.submissions.filter(task__project__in=projects).exclude(kind=Submission.Kind.DIVIDED)
    tasks = dict(own.values_list("task__project").annotate(Count("task", distinct=True)))
    # A task that they did twice counts as they last left it.
    last = own.values("task").annotate(last=Max("pk")).values("last")
    by_project = "submission__task__project"
    labels = dict(Label.objects.filter(submission__in=last).values_list(by_project).annotate(Count("pk")))
    reviews = dict(user.reviews.order_by().values_list(by_project).annotate(Count("pk")))
    one_of_each_shape = {project.recipe.shape: project for project in projects}
    records = {shape: in_words(trust_of(project, user)) for shape, project in one_of_each_shape.items()}
    return [
        Summary(
            project=each,
            tasks=tasks.get(each.pk, 0),
            labels=labels.get(each.pk, 0),
            reviews=reviews.get(each.pk, 0),
            record=records[each.recipe.shape] if each.pk in tasks else "",
        )
        for each in projects
    ]


def submissions_of(user: User, project: Project, only_commented: bool = False) -> QuerySet[Submission]:
    """Newest first."""
    own = user.submissions.filter(task__project=project)
    if only_commented:
        own = own.filter(pk__in=Review.objects.exclude(comment="").values("submission"))
    return (
        own.defer("ground")
        .annotate(label_count=Count("labels"))
        .prefetch_related(
            Prefetch("reviews", Review.objects.select_related("reviewer", "audited")),
            Prefetch("rulings", Ruling.objects.select_related("withdrawal")),
            Prefetch("task", Task.with_divided.defer("geometry")),
        )
        .order_by("-pk")
    )


def questions_of(user: User, project: Project) -> QuerySet[Question]:
    return (
        user.questions.filter(task__project=project).select_related("author", "answered_by").order_by("-pk")
    )


def entry(submission: Submission, project: Project) -> Entry:
    disguise(submission, project.policy)
    if submission.kind not in JUDGED:
        return Entry(submission, "", _("Task: %(state)s") % {"state": submission.task.get_state_display()})
    outcome = outcome_of(submission)
    if not outcome.counts:
        act = Ruling.Act.WITHDRAW if outcome.is_withdrawn else Ruling.Act.REOPEN
        return Entry(submission, "", str(act.label))
    if outcome.accepted_id not in (None, submission.pk):
        return Entry(submission, Task.State.ACCEPTED, _("Accepted with changes"))
    unaccepted = Task.State.RETURNED if outcome.review else Task.State.SUBMITTED
    state = Task.State.ACCEPTED if outcome.accepted_id else unaccepted
    return Entry(submission, state, str(state.label))
