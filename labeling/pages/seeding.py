"""The page on which an organiser says which class each spelling of a tag stands for."""

from typing import Any
from urllib.parse import quote

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for
from hub.recipes.recipe import Recipe
from hub.recipes.wording import for_reader
from labeling.jobs import queue_seeding
from labeling.pages.forms import AREA_HELP
from labeling.tasks.seeding import Spelling, spellings_in

MOST_SHOWN = 200


class WithinForm(forms.Form):
    area_file = forms.FileField(label=_("Only inside this area"), required=False, help_text=AREA_HELP)


class SpellingsForm(forms.Form):
    def __init__(self, recipe: Recipe, spellings: list[Spelling], **options: Any) -> None:
        super().__init__(**options)
        choices = [
            ("", _("Skip")),
            *((each["name"], each["title"]) for each in for_reader(recipe)["classes"]),
        ]
        # Named by their spelling, since footprints may be imported while the page is open.
        self.spellings = {f"as-{quote(each.text)}": each for each in spellings}
        for name, each in self.spellings.items():
            self.fields[name] = forms.ChoiceField(choices=choices, required=False, initial=each.proposed)

    def rows(self) -> list[tuple[Spelling, forms.BoundField]]:
        return [(each, self[name]) for name, each in self.spellings.items()]

    def chosen(self) -> dict[str, str]:
        return {each.text: self.cleaned_data[name] for name, each in self.spellings.items()}


@organisers_only
def seed(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    found = spellings_in(project)
    form = bind(SpellingsForm, request, recipe=project.recipe, spellings=found[:MOST_SHOWN])
    within = bind(WithinForm, request)
    if all([form.is_valid(), within.is_valid()]):
        with errors_on(within):
            return redirect(queue_seeding(project, form.chosen(), **within.cleaned_data))
    context = {"project": project, "form": form, "within": within, "more": len(found[MOST_SHOWN:])}
    return render(request, "labeling/seed.html", context)
