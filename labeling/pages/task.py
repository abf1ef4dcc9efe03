"""A task's own page."""

import shapely
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.accounts.models import Role
from hub.api import user_of
from hub.geo.geojson import inline_collection
from hub.imagery.tiles import map_config
from hub.pages.forms import cleaned
from hub.projects.lifecycle import project_for
from hub.projects.roles import has_role
from hub.recipes.wording import for_reader
from labeling.pages.forms import AnswerForm
from labeling.reviews import disputes, questions
from labeling.reviews.completeness import mark_complete, next_with_footprints
from labeling.reviews.gold import confirmed
from labeling.tables.overview import grades_in
from labeling.tasks import leases
from labeling.tasks.claims import claimable
from labeling.tasks.history import history_for
from labeling.tasks.models import Lease, Submission, Task
from labeling.tasks.surroundings import Surroundings


def history(request: HttpRequest, slug: str, task_id: int) -> HttpResponse:
    """Its submissions and reviews, with one submission on the map or, before any, its footprints."""
    project, user = project_for(request, slug), user_of(request)
    task = get_object_or_404(Task.with_divided, project=project, pk=task_id)
    is_held = project.tasks.filter(leases.held(), pk=task_id).exists()
    submissions, around = history_for(task, user), Surroundings(task)
    shown = {str(each.pk): each for each in submissions}.get(request.GET.get("submission", ""), around.start)
    footprints = [] if shown else around.own_footprints
    shapes = _on_the_map(shown) if shown else [("label", each.geometry) for each in footprints]
    if task.is_batch and not project.is_table:
        # From far enough out to show them all, the shapes themselves may be too small to see.
        shapes += [("spot", each.geometry.point_on_surface()) for each in around.own_footprints]
    asked = questions.questions_in(project).filter(task=task)
    shapes += [("asked", each.about) for each in asked if each.about and not each.answered_at]
    context = {
        "project": project,
        "recipe": for_reader(project.recipe),
        "task": task,
        "submissions": submissions,
        "quarters": Task.with_divided.filter(parent=task),
        "questions": asked,
        "may_answer": has_role(user, project, Role.VALIDATOR),
        "disputable": next(
            (each for each in submissions if each.author == user and disputes.can_dispute(each)), None
        ),
        "may_gild": has_role(user, project, Role.EXPERT) and confirmed(project).filter(pk=task_id).exists(),
        "is_held": is_held,
        "shown": shown,
        "footprints": len(footprints),
        "may_complete": footprints
        and has_role(user, project, Role.VALIDATOR)
        and not is_held
        and project.recipe.shape != "grade",
        "may": {
            each.value: claimable(project, user, each).filter(pk=task_id).exists() for each in Lease.Purpose
        },
        "grades": grades_in(project, around.own_footprints, shown and _corrected(shown))
        if task.is_batch
        else [],
        "map": {
            "imagery": map_config(project),
            "features": inline_collection(each for each in [("task", task.geometry), *shapes] if each[1]),
        },
    }
    return render(request, "labeling/task.html", context)


def _corrected(shown: Submission) -> Submission:
    return next((each.correction for each in reversed(list(shown.reviews.all())) if each.correction), shown)


def _on_the_map(shown: Submission) -> list[tuple[str, shapely.Geometry]]:
    """Its labels or, once a review has corrected them, those, with what the review took away and its pins."""
    own, now = ([label.geometry for label in each.labels.all()] for each in (shown, _corrected(shown)))
    return [
        *(("label", shape) for shape in now),
        *(("false", shape) for shape in set(own) - set(now)),
        *(("pin", shapely.Point(pin["at"])) for review in shown.reviews.all() for pin in review.pins),
    ]


@require_POST
def dispute(request: HttpRequest, slug: str, submission_id: int) -> HttpResponse:
    project = project_for(request, slug)
    disputes.dispute(project, submission_id, user_of(request), cleaned(AnswerForm, request)["text"])
    messages.success(request, _("An expert will look at it."))
    return redirect(project)


@require_POST
def complete(request: HttpRequest, slug: str, task_id: int) -> HttpResponse:
    task = get_object_or_404(project_for(request, slug, Role.VALIDATOR).tasks, pk=task_id)
    mark_complete(task, user_of(request))
    following = next_with_footprints(task)
    more = _("This is the next task with footprints.") if following else ""
    accepted = _("%(task)s is accepted.") % {"task": task}
    messages.success(request, f"{accepted} {more}".strip())
    return redirect(following or task.project)


@require_POST
def answer(request: HttpRequest, slug: str, question_id: int) -> HttpResponse:
    project = project_for(request, slug, Role.VALIDATOR)
    question = get_object_or_404(questions.questions_in(project), pk=question_id)
    questions.answer(question, user_of(request), **cleaned(AnswerForm, request))
    messages.success(request, _("Your answer is on its way to the mapper."))
    return redirect(project)
