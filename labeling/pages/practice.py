"""The practice task, which a newcomer meets before their first real one."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page

from hub.accounts.models import User
from hub.api import user_of
from hub.projects.lifecycle import project_for
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.recipes.wording import for_reader
from labeling.practice import hamlet
from labeling.practice.illustrations import ILLUSTRATIONS
from labeling.practice.lessons import lesson, practice_recipe, recipe_of

kept_a_day = cache_control(private=True, max_age=86_400)


def is_newcomer(user: User, project: Project) -> bool:
    name = practice_recipe(project.recipe)
    return name is not None and not user.introductions.filter(lesson=name).exists()


@gzip_page
def practice(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    name = practice_recipe(project.recipe)
    if name is None:
        return redirect("map", slug)
    user_of(request).introductions.get_or_create(lesson=name)
    recipe = recipe_of(name)
    config = {
        "purpose": "map",
        "mapUrl": reverse("map", args=[slug]),
        "recipe": {**for_reader(recipe), "attributes": []},
        "imagery": _imagery({"damage": "after", "flood": "flooded"}.get(name, "before")),
        "before": _imagery("before") if name == "damage" else None,
        "lesson": lesson(name),
    }
    examples = [each for each in ILLUSTRATIONS if each.shape == recipe.shape]
    context = {"project": project, "config": config, "examples": examples, "is_practice": True}
    return render(request, template_for(recipe), context)


def template_for(recipe: Recipe) -> str:
    return f"labeling/editor/{'grading' if recipe.shape == 'grade' else 'tracing'}.html"


def _imagery(when: str) -> dict[str, Any]:
    return {
        "tiles": reverse("practice-tile", args=[when, 0, 0, 0]).replace("/0/0/0.", "/{z}/{x}/{y}."),
        "maxZoom": hamlet.FINEST_ZOOM,
        "bounds": hamlet.placed(hamlet.WHOLE).bounds,
        "credit": _("Generated picture, not a real place"),
    }


@kept_a_day
def tile(request: HttpRequest, when: str, z: int, x: int, y: int) -> HttpResponse:
    if z > hamlet.FINEST_ZOOM or max(x, y) >= 2**z:
        raise Http404
    return HttpResponse(hamlet.tile(z, x, y, when), "image/webp")


@kept_a_day
def illustration(request: HttpRequest, name: str) -> HttpResponse:
    for each in ILLUSTRATIONS:
        if each.name == name:
            return HttpResponse(hamlet.illustration(each.drawn, each.window, each.when), "image/webp")
    raise Http404
