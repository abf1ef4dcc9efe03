"""The list of projects, and a project's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from hub.accounts.models import Role, User
from hub.api import user_of
from hub.imagery.models import Imagery, imagery_of
from hub.imagery.tiles import map_config, preview_url
from hub.projects.lifecycle import project_for, require_tasks
from hub.projects.models import Project
from hub.projects.roles import has_role
from hub.recipes.topics import Topic
from hub.recipes.wording import for_reader
from labeling.reviews.disputes import reviews_of
from labeling.reviews.questions import questions_in
from labeling.tables.overview import overview
from labeling.tasks.claims import waiting_for
from labeling.tasks.models import Lease, Task
from labeling.tasks.totals import MANY_TASKS, Figures, recent_figures


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    projects = Project.objects.visible_to(user).defer("area")
    if not user.is_organiser:
        projects = projects.exclude(area=None, group_column="")
    cards = [
        {
            "project": each,
            "recipe": for_reader(each.recipe),
            "totals": recent_figures(each).totals,
            "preview": preview_url(each),
        }
        for each in projects
    ]
    return render(request, "labeling/home.html", {"cards": cards})


def project(request: HttpRequest, slug: str) -> HttpResponse:
    user, found = user_of(request), project_for(request, slug)
    if user.is_organiser and not found.has_tasks:
        return redirect("set-up-project", slug)
    require_tasks(found)
    asked, figures = questions_in(found), recent_figures(found)
    unanswered = asked.filter(answered_at=None) if has_role(user, found, Role.VALIDATOR) else asked.none()
    context = {
        "recipe": for_reader(found.recipe),
        "unanswered": unanswered[:10],
        "asked": asked.filter(author=user).order_by("-pk")[:5],
        "project": found,
        "totals": figures.totals,
        "figures": figures,
        "waiting": {purpose.value: _waiting(found, user, purpose, figures) for purpose in Lease.Purpose},
        "feedback": reviews_of(user, found)[:5],
        "is_expert": has_role(user, found, Role.EXPERT),
        "wants_before": user.is_organiser and _lacks_earlier_imagery(found),
        "jobs": found.jobs.defer("log")[:3],
        "table": overview(found) if found.is_table else None,
        "map": {
            "imagery": map_config(found),
            "tasksUrl": reverse("api-tasks", args=[slug]),
            "labelsUrl": reverse("api-labels", args=[slug]),
            "taskUrl": reverse("task", args=[slug, 0]).removesuffix("0/") + "{id}/",
        },
    }
    return render(request, "labeling/project.html", context)


def _waiting(project: Project, user: User, purpose: Lease.Purpose, figures: Figures) -> int:
    # Among so many, the few that this person has tried already are not worth counting out.
    to_map = sum(figures.totals.by_state[state] for state in Task.TO_MAP)
    if purpose == Lease.Purpose.MAP and to_map > MANY_TASKS:
        return to_map
    return waiting_for(project, user, purpose).count()


def _lacks_earlier_imagery(project: Project) -> bool:
    recipe = project.recipe
    compares = (
        recipe.topic == Topic.DAMAGE and recipe.shape == "grade" and not (recipe.forecast or project.is_table)
    )
    return compares and not imagery_of(project, Imagery.Role.BEFORE)
