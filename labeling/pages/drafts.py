"""What an organiser has typed while choosing imagery. An import may fail long after its form was sent."""

from typing import Any

from django import forms
from django.http import HttpRequest

from hub.jobs.models import Job
from hub.projects.models import Project

KEY = "draft"
# These describe one import, and would be wrong for the next.
SPENT = ("licence", "credit", "date", "crs", "urls", "chosen", "job")


def remember(request: HttpRequest, project: Project, form: forms.BaseForm, **more: object) -> None:
    """A session has the draft of one page. Of files, only those sent ahead of the form can be kept."""
    typed = {name: form[name].data for name in form.fields}
    for name, value in typed.items():
        if isinstance(value, list):
            typed[name] = [each for each in value if isinstance(each, str)]
    request.session[KEY] = recall(request, project) | typed | more | {"page": [project.pk, request.path]}


def recall(request: HttpRequest, project: Project) -> dict[str, Any]:
    """Initial values, for any form with fields of the same names."""
    draft = request.session.get(KEY, {})
    if draft.get("page") != [project.pk, request.path]:
        return {}
    if not project.jobs.filter(pk=draft.get("job"), state=Job.State.DONE).exists():
        return draft
    # A new project's area is wanted again, for its tasks.
    return {} if project.has_tasks else {name: value for name, value in draft.items() if name not in SPENT}
