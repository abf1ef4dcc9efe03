from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page

from hub.api import user_of
from hub.imagery.models import Imagery
from hub.imagery.tiles import map_config
from hub.projects.lifecycle import project_for, require_tasks
from hub.recipes.wording import for_reader
from labeling.pages.practice import is_newcomer, template_for
from labeling.practice.illustrations import ILLUSTRATIONS
from labeling.practice.lessons import practice_recipe
from labeling.tasks.claims import ROLES
from labeling.tasks.models import Lease


@gzip_page
@ensure_csrf_cookie
def editor(request: HttpRequest, slug: str, purpose: Lease.Purpose) -> HttpResponse:
    project, user, task = (
        project_for(request, slug, ROLES[purpose]),
        user_of(request),
        request.GET.get("task", ""),
    )
    require_tasks(project)
    if purpose == Lease.Purpose.MAP and not task and not project.is_table and is_newcomer(user, project):
        return redirect("practice", slug)
    recipe = project.recipe
    config = {
        "purpose": purpose,
        "task": int(task[:18]) if task.isdecimal() else None,
        "user": user.pk,
        "claimUrl": reverse("api-claim", args=[slug]),
        "disputeUrl": reverse("api-dispute", args=[slug, 0]),
        "projectUrl": project.get_absolute_url(),
        "recipe": for_reader(recipe),
        "hasModel": recipe.learner is not None,
        "imagery": map_config(project),
        "before": map_config(project, Imagery.Role.BEFORE) if recipe.shape == "grade" else None,
    }
    fitting = [each for each in ILLUSTRATIONS if each.shape == recipe.shape and not project.is_table]
    examples = project.examples.all() or fitting
    context = {
        "project": project,
        "config": config,
        "examples": examples,
        "practice": None if project.is_table else practice_recipe(recipe),
    }
    return render(request, template_for(recipe), context)
