from django import forms
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from hub.accounts.models import Role
from hub.api import user_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for
from labeling.tasks.models import Label
from stac_export import access, layout
from stac_export.flags import flags_on
from stac_export.jobs import ask_to_publish
from stac_export.models import Collection, Release
from stac_export.serving.links import Links

ORIGINS = {
    Label.Origin.DRAWN: pgettext_lazy("labels", "Drawn"),
    Label.Origin.SUGGESTED: pgettext_lazy("labels", "Suggested"),
    Label.Origin.EDITED: pgettext_lazy("labels", "Edited"),
    Label.Origin.IMPORTED: pgettext_lazy("labels", "Imported"),
}


class GrantForm(forms.Form):
    name = forms.CharField(label=_("Account name"), max_length=40)


@require_POST
@organisers_only
def publish(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    ask_to_publish(project, public="public" in request.POST)
    return redirect(f"{project.get_absolute_url()}#releases")


@login_not_required
def releases(request: HttpRequest) -> HttpResponse:
    page = Paginator(Release.objects.visible_to(request.user), 30).get_page(request.GET.get("page"))
    return render(request, "stac_export/releases.html", {"page": page})


@login_not_required
def release(request: HttpRequest, name: str) -> HttpResponse:
    visible = Release.objects.visible_to(request.user).filter(name=name)
    # Private and unknown releases get the same answer.
    if not request.user.is_authenticated and (request.method == "POST" or not visible.exists()):
        return redirect_to_login(request.path)
    found, form = get_object_or_404(visible), bind(GrantForm, request)
    if form.is_bound:
        user_of(request).require(Role.ORGANISER)
    if form.is_valid():
        with errors_on(form):
            (access.revoke if "remove" in request.POST else access.grant)(found, form.cleaned_data["name"])
            return redirect(found)
    links, labels = Links(request), found.collections.get(kind=Collection.Kind.LABELS)
    context = {
        "release": found,
        # Not looked up in the template, where a class named "items" would hide the method.
        "classes": sorted(found.summary["labels_by_class"].items()),
        "origins": [(ORIGINS[name], count) for name, count in found.summary["labels_by_origin"].items()],
        "flags": flags_on(found),
        "form": form,
        "grants": found.grants.select_related("user").order_by("user__username"),
        "root": links.root,
        "labels": labels,
        "all_labels": links.file(found, f"{labels}/{layout.ALL_LABELS}"),
    }
    return render(request, "stac_export/release.html", context)
