from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse

from hub.api import user_of
from hub.imagery.tiles import map_config
from hub.projects.lifecycle import project_for, require_tasks
from labeling.tasks.claims import ROLES
from labeling.tasks.models import Lease


def editor(request: HttpRequest, slug: str, purpose: Lease.Purpose) -> HttpResponse:
    project, task = project_for(request, slug), request.GET.get("task", "")
    user_of(request).require(ROLES[purpose])
    require_tasks(project)
    config = {
        "purpose": purpose,
        "task": int(task[:18]) if task.isdecimal() else None,
        "claimUrl": reverse("api-claim", args=[slug]),
        "projectUrl": project.get_absolute_url(),
        "csrfToken": get_token(request),
        "recipe": project.recipe.model_dump(include={"shape", "thing", "things", "instructions", "classes"}),
        "imagery": map_config(project),
    }
    return render(request, "labeling/editor.html", {"project": project, "purpose": purpose, "config": config})
