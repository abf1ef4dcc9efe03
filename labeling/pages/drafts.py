"""What an organiser has typed while setting a project up. An import may fail long after its form was sent."""

from typing import Any

from django import forms
from django.http import HttpRequest

from hub.projects.models import Project

KEY = "set-up"


def remember(request: HttpRequest, project: Project, form: forms.BaseForm, **more: str) -> None:
    """A session has the draft of one project. Of files, only those sent ahead of the form can be kept."""
    typed = {name: form[name].data for name in form.fields}
    for name, value in typed.items():
        if isinstance(value, list):
            typed[name] = [each for each in value if isinstance(each, str)]
    request.session[KEY] = recall(request, project) | typed | more | {"project": project.pk}


def recall(request: HttpRequest, project: Project) -> dict[str, Any]:
    """Initial values, for any form with fields of the same names."""
    draft = request.session.get(KEY, {})
    return draft if draft.get("project") == project.pk else {}


def forget(request: HttpRequest) -> None:
    request.session.pop(KEY, None)
