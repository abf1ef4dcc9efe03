"""A validator's word that a task's footprints are right and that none is missing."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from hub.accounts.models import Role, User
from hub.errors import Conflict
from hub.projects.roles import require_role
from labeling.reviews.models import Review, Verdict
from labeling.reviews.policy import needs_audit
from labeling.tasks import leases, states
from labeling.tasks.answers import kept_footprint
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Submission, Task
from labeling.tasks.recording import record
from labeling.tasks.surroundings import Surroundings

LOOK_AHEAD = 50


def untouched(task: Task) -> QuerySet[Task]:
    """The tasks of this one's project that nobody has mapped or holds."""
    return task.project.tasks.filter(~leases.held(), latest=None, votes=0)


@transaction.atomic
def mark_complete(task: Task, validator: User) -> Review:
    """Accept the footprints as the task's labels. They are other people's work, so this is a review."""
    require_role(validator, task.project, Role.VALIDATOR)
    project = task.project
    if project.recipe.shape == "grade":
        raise Conflict(gettext("Footprints have no grades until someone gives them."))
    project.lock()
    if not untouched(task).filter(pk=task.pk).exists():
        raise Conflict(gettext("Someone has mapped task %(id)s or is mapping it.") % {"id": task.pk})
    footprints = Surroundings(task).pending_footprints([], [])
    if not footprints:
        raise Conflict(
            gettext("%(task)s has no footprints. If there is nothing there, say so in the editor.")
            % {"task": task}
        )
    labels = [kept_footprint(footprint, project.recipe.class_names[0]) for footprint in footprints]
    submission = record(
        task, labels, kind=Submission.Kind.FOOTPRINTS, ground=task.geometry, needs_review=True
    )
    review = Review.objects.create(
        submission=submission,
        reviewer=validator,
        verdict=Verdict.ACCEPT,
        needs_audit=needs_audit(project, validator),
    )
    states.refresh(project, [task])
    return review


def next_with_footprints(after: Task) -> Task | None:
    later = in_serving_order(untouched(after).filter(priority__lte=after.priority).exclude(pk=after.pk))
    return next((task for task in later[:LOOK_AHEAD] if Surroundings(task).own_footprints), None)
