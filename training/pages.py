from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from hub.jobs.queue import enqueue
from hub.pages.access import organisers_only
from hub.projects.lifecycle import project_for
from training import jobs


@require_POST
@organisers_only
def train_now(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    enqueue(jobs.train, project, deep=False)
    return redirect(project)
