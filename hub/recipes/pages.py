"""The list of recipes, and the form that copies or edits one."""

from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.errors import HubError
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.recipes import library
from hub.recipes.choosing import by_topic
from hub.recipes.editing import Draft
from hub.recipes.forms import NameForm, UploadForm
from hub.recipes.library import source_or_404
from hub.recipes.recipe import read_source


@organisers_only
def recipes(request: HttpRequest) -> HttpResponse:
    upload = bind(UploadForm, request)
    if upload.is_valid():
        with errors_on(upload):
            file = upload.cleaned_data["file"]
            draft, name = Draft(read_source(file, file.name)), slugify(Path(file.name).stem)
            if library.is_saved(name):
                return _form(request, draft, name, is_upload=True)
            return _form(request, draft, None, NameForm(initial={"name": library.free_name(name)}))
    return render(request, "recipes/recipes.html", {"topics": by_topic(), "upload": upload})


@organisers_only
def copy(request: HttpRequest, name: str) -> HttpResponse:
    return _form(
        request, Draft(source_or_404(name)), None, NameForm(initial={"name": library.free_name(name)})
    )


@require_POST
@organisers_only
def create(request: HttpRequest) -> HttpResponse:
    return _save(request, None, NameForm(request.POST))


@organisers_only
def edit(request: HttpRequest, name: str) -> HttpResponse:
    if request.method == "POST":
        return _save(request, name)
    source = source_or_404(name)
    return _form(request, Draft(source), name) if library.is_saved(name) else redirect("copy-recipe", name)


def _save(request: HttpRequest, name: str | None, naming: NameForm | None = None) -> HttpResponse:
    draft, problem = Draft(request.POST.get("start", "").replace("\r\n", "\n"), request.POST), None
    try:
        if (source := draft.source()) and (naming is None or naming.is_valid()):
            wanted = naming.cleaned_data["name"] if naming else name
            library.save_recipe(str(wanted), source, replace=naming is None)
            messages.success(request, _("The recipe is saved. New projects can use it."))
            return redirect("recipes")
    except HubError as error:
        problem = str(error)
    return _form(request, draft, name, naming, problem=problem or _("Put right what is marked below."))


def _form(
    request: HttpRequest, draft: Draft, name: str | None, naming: NameForm | None = None, **more: object
) -> HttpResponse:
    return render(request, "recipes/edit.html", {"draft": draft, "name": name, "naming": naming, **more})


@organisers_only
def download(request: HttpRequest, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.toml")}
    return HttpResponse(source_or_404(name), "application/toml; charset=utf-8", headers=headers)


@require_POST
@organisers_only
def delete(request: HttpRequest, name: str) -> HttpResponse:
    source_or_404(name)
    library.delete_recipe(name)
    messages.success(request, _("The recipe is deleted. Projects made from it keep their copy."))
    return redirect("recipes")
