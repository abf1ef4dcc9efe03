"""A volunteer's own work, and leaving the hub."""

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hub.api import user_of
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for
from labeling.volunteers import work
from labeling.volunteers.leaving import delete_account

PER_PAGE = 20


class DeletionForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Type your name to confirm"),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )


def overview(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    page = Paginator(work.projects_of(user), PER_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "volunteers/overview.html", {"page": page, "summaries": work.summaries(user, page)}
    )


def in_project(request: HttpRequest, slug: str) -> HttpResponse:
    project, user, show = project_for(request, slug), user_of(request), request.GET.get("show")
    context = {"project": project, "summary": work.summaries(user, [project])[0], "show": show}
    if show == "questions":
        asked = Paginator(work.questions_of(user, project), PER_PAGE).get_page(request.GET.get("page"))
        return render(request, "volunteers/questions.html", {**context, "page": asked})
    submissions = work.submissions_of(user, project, only_commented=show == "comments")
    page = Paginator(submissions, PER_PAGE).get_page(request.GET.get("page"))
    entries = [work.entry(submission, project) for submission in page]
    return render(request, "volunteers/project.html", {**context, "page": page, "entries": entries})


def delete(request: HttpRequest) -> HttpResponse:
    form = bind(DeletionForm, request)
    if form.is_valid():
        with errors_on(form):
            delete_account(user_of(request), form.cleaned_data["name"])
            logout(request)
            messages.success(request, _("Your account is deleted. Thank you for your help."))
            return redirect("sign-in")
    return render(request, "volunteers/delete.html", {"form": form})
