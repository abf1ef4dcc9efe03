"""Starting training and suggestions with no one asking. Beat calls `schedule` every few seconds."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from hub.jobs.kinds import LEARNING, JobKind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue, jobs_of, retry
from hub.projects.models import Project
from labeling.tasks.models import Split, Task
from training import jobs
from training.champions import dethrone_if_tainted
from training.examples import learnable_submissions
from training.grades.assessment import inputs_of
from training.models import champion_of
from training.suggesting import LOOK_AHEAD, lacking

# This many new tasks, or this share of what the last model had, are worth training on at once.
ENOUGH_TASKS = 3
ENOUGH_SHARE = 0.1
# Fewer wait this long for company.
TRICKLE = timedelta(seconds=30)
# After a failure, such as weights that could not be downloaded, or after an organiser's Cancel.
PAUSE = timedelta(minutes=3)


def schedule() -> None:
    for project in with_learners(Project.objects.all()):
        dethrone_if_tainted(project)
        if is_free(project, jobs.suggest) and _wants_suggestions(project):
            ask(project, jobs.suggest)
        if is_free(project, jobs.train) and not _owes_suggestions(project) and _wants_training(project):
            ask(project, jobs.train)
        if _wants_embedding(project) and is_free(project, jobs.embed):
            ask(project, jobs.embed)
        # Nobody is waiting for these, so they take only spare time.
        for kind, wanted in [(jobs.order, _wants_ordering), (jobs.examine, _wants_report)]:
            if _worker_is_idle() and is_free(project, kind) and wanted(project):
                ask(project, kind)


def with_learners(projects: QuerySet[Project]) -> list[Project]:
    return [project for project in projects.defer("area") if project.has_tasks and project.recipe.learner]


def is_free(project: Project, kind: JobKind) -> bool:
    last = jobs_of(project, kind).first()
    if last is None or last.state == Job.State.DONE:
        return not jobs_of(project, kind).filter(state__in=Job.ACTIVE).exists()
    return last.finished_at is not None and timezone.now() - last.finished_at > PAUSE


def ask(project: Project, kind: JobKind) -> None:
    """A job that keeps failing stays one row, with its tries in its log."""
    last = jobs_of(project, kind).first()
    if last and last.state == Job.State.FAILED:
        retry(last)
    else:
        enqueue(kind, project)


def _wants_suggestions(project: Project) -> bool:
    champion = champion_of(project)
    # Looking less far than the job does lets each job cover many tasks.
    return champion is not None and bool(lacking(project, champion, LOOK_AHEAD // 2))


def _owes_suggestions(project: Project) -> bool:
    """A large room always has news to train on. Each model first gets as long to suggest as it took."""
    last = project.trained.only("seconds", "created_at").last()
    is_recent = last and timezone.now() - last.created_at < min(timedelta(seconds=last.seconds), TRICKLE)
    return bool(is_recent) and jobs_of(project, jobs.suggest).filter(state__in=Job.ACTIVE).exists()


def _worker_is_idle() -> bool:
    active = Job.objects.filter(queue__in=LEARNING, state__in=[Job.State.QUEUED, Job.State.RUNNING])
    return not active.exclude(kind=jobs.embed.name).exists()


def _wants_embedding(project: Project) -> bool:
    """Whenever suggestions have moved on. On a lone machine it would only take time from them."""
    if not settings.S3_BUCKET or project.recipe.learner != "pixel":
        return False
    last, suggested = (jobs_of(project, kind).first() for kind in (jobs.embed, jobs.suggest))
    return suggested is not None and (last is None or last.pk < suggested.pk)


def _wants_ordering(project: Project) -> bool:
    """Once for a new project, and again for each model."""
    last = jobs_of(project, jobs.order).filter(state=Job.State.DONE).first()
    due = last is None or project.trained.filter(created_at__gt=last.finished_at).exists()
    return due and project.tasks.filter(split=Split.TRAIN, state=Task.State.OPEN).exists()


def _wants_report(project: Project) -> bool:
    return project.trained.filter(is_champion=True, report__isnull=True).exists()


def _wants_training(project: Project) -> bool:
    last = project.trained.filter(is_borrowed=False).only("seconds", "created_at").last()
    if last is None or champion_of(project) is None:
        return _has_a_lesson(project)
    if last.inputs and last.inputs != inputs_of(project):
        return _has_a_lesson(project)
    began = last.created_at - timedelta(seconds=last.seconds + 60)
    if not project.tasks.filter(changed_at__gte=began).exists():
        return False
    learned, accepted = set(last.submission_ids), learnable_submissions(project)
    news = max(len(accepted - learned), len(learned - accepted))
    if news >= max(ENOUGH_TASKS, ENOUGH_SHARE * len(learned)):
        return True
    return news > 0 and timezone.now() - last.created_at > max(TRICKLE, timedelta(seconds=last.seconds))


def _has_a_lesson(project: Project) -> bool:
    labels = project.labels.exclude(submission__task__split=Split.TEST)
    if project.recipe.learner == "object":
        return labels.values("class_name", "value").distinct()[:2].count() == 2
    return labels.exists()
