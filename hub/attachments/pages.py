from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.attachments.attaching import remove, require_grading
from hub.attachments.forms import AttachForm
from hub.attachments.jobs import queue_attachment
from hub.attachments.models import Kind
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for


@organisers_only
def attach(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    project = project_for(request, slug)
    require_grading(project)
    if kind not in Kind.values:
        raise Http404
    form = bind(AttachForm, request, kind=Kind(kind))
    if form.is_valid():
        with errors_on(form):
            return redirect(queue_attachment(project, kind, **form.cleaned_data))
    context = {"project": project, "form": form, "title": Kind(kind).label}
    return render(request, "attachments/attach.html", context)


@require_POST
@organisers_only
def detach(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    remove(project_for(request, slug), name)
    messages.success(request, _("%(name)s is removed.") % {"name": name})
    return redirect(reverse("manage", args=[slug]))
