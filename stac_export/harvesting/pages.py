from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.errors import HubError
from hub.jobs.models import Job
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from stac_export.harvesting import forms, jobs
from stac_export.harvesting.models import Dataset, Source
from stac_export.harvesting.sources import add_source, refresh_source, remove_source

LISTED_JOBS = 5


@organisers_only
def sources(request: HttpRequest) -> HttpResponse:
    form = bind(forms.SourceForm, request)
    if form.is_valid():
        with errors_on(form):
            return _back_to(add_source(**form.cleaned_data))
    context = {"form": form, "sources": Source.objects.prefetch_related("datasets")}
    return render(request, "harvesting/sources.html", context)


@require_POST
@organisers_only
def refresh(request: HttpRequest, name: str) -> HttpResponse:
    source = get_object_or_404(Source, name=name)
    try:
        refresh_source(source)
    except HubError:
        return _back_to(source)  # Its card gives the reason.
    messages.success(request, _("%(name)s is up to date.") % {"name": source})
    return redirect("sources")


@require_POST
@organisers_only
def remove(request: HttpRequest, name: str) -> HttpResponse:
    remove_source(get_object_or_404(Source, name=name))
    messages.success(request, _("%(name)s is removed. What was imported from it stays.") % {"name": name})
    return redirect("sources")


@organisers_only
def dataset(request: HttpRequest, dataset_id: int) -> HttpResponse:
    found = get_object_or_404(Dataset.objects.select_related("source"), pk=dataset_id)
    labels = bind(forms.AsLabelsForm, request, prefix="labels", dataset=found)
    project = bind(forms.AsProjectForm, request, prefix="project", dataset=found)
    model = bind(forms.AsModelForm, request, prefix="model", dataset=found)
    for form, queue in [
        (labels, jobs.queue_labels),
        (project, jobs.queue_project),
        (model, jobs.queue_model),
    ]:
        if form.is_valid():
            with errors_on(form):
                queue(found, **form.cleaned_data)  # type: ignore[operator]
                return redirect(found)
    context = {
        "dataset": found,
        "as_labels": labels,
        "as_project": project,
        "as_model": model,
        "harvests": found.harvests.filter(is_complete=True).select_related("project", "base"),
        "jobs": Job.objects.filter(kind__in=jobs.KINDS, arguments__dataset=found.pk).defer("log")[
            :LISTED_JOBS
        ],
    }
    return render(request, "harvesting/dataset.html", context)


def _back_to(source: Source) -> HttpResponse:
    return redirect(f"{reverse('sources')}#source-{source}")
