from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from hub.jobs import queue
from hub.jobs.models import Job
from hub.pages.access import organisers_only
from hub.projects.lifecycle import project_for


@organisers_only
def jobs(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    page = Paginator(project.jobs.defer("log"), 30).get_page(request.GET.get("page"))
    return render(request, "jobs/jobs.html", {"project": project, "page": page})


@organisers_only
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    found = get_object_or_404(Job, pk=job_id)
    if request.method == "POST":
        (queue.cancel if "cancel" in request.POST else queue.retry)(found)
        return redirect(found)
    return render(request, "jobs/job.html", {"job": found})
