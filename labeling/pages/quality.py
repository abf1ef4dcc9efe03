"""A project's quality page, and the acts of experts and organisers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.accounts.models import Role, User
from hub.api import user_of
from hub.pages.access import organisers_only
from hub.projects.lifecycle import project_for
from labeling.reviews import withdrawal
from labeling.reviews.gold import set_gold
from labeling.reviews.quality import quality, records


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug, Role.EXPERT)
    context = {
        "project": project,
        "quality": quality(project),
        "records": records(project),
        "nameless": project.withdrawals.filter(person=None, undone_at=None),
    }
    return render(request, "labeling/quality.html", context)


@require_POST
def gold(request: HttpRequest, slug: str, task_id: int) -> HttpResponse:
    task = get_object_or_404(project_for(request, slug, Role.EXPERT).tasks, pk=task_id)
    set_gold(task, user_of(request), "stop" not in request.POST)
    return redirect(task)


@require_POST
@organisers_only
def withdraw(request: HttpRequest, slug: str, user_id: int) -> HttpResponse:
    project, person = project_for(request, slug), get_object_or_404(User, pk=user_id)
    withdrawal.withdraw(project, person, user_of(request))
    messages.success(
        request, _("The work of %(person)s is withdrawn. You can undo that below.") % {"person": person}
    )
    return redirect("quality", slug)


@require_POST
@organisers_only
def undo(request: HttpRequest, slug: str, withdrawal_id: int) -> HttpResponse:
    withdrawal.undo(
        get_object_or_404(project_for(request, slug).withdrawals, pk=withdrawal_id), user_of(request)
    )
    messages.success(request, _("The work counts again, except where a task has been mapped since."))
    return redirect("quality", slug)
