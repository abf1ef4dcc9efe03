"""The parts of the form on which an organiser edits a recipe. `parse_recipe` has the rules."""

import csv
import io
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hub.recipes.metrics import Metric
from hub.recipes.recipe import Recipe
from hub.recipes.topics import Topic


class ListField(forms.CharField):
    """Texts between commas. One that holds a comma is in quotes."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return value
        return ", ".join(map(_quoted, value))

    def clean(self, value: Any) -> list[str]:
        row = next(csv.reader([" ".join(super().clean(value).splitlines())], skipinitialspace=True), [])
        return [each.strip() for each in row if each.strip()]


def _quoted(text: str) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow([text])
    return line.getvalue()


class ProseField(forms.CharField):
    def clean(self, value: Any) -> str:
        return super().clean(value).replace("\r\n", "\n")


class ValuesField(ProseField):
    """A line for each value, with its title after an equals sign."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(" = ".join, value.items())) if isinstance(value, dict) else value

    def clean(self, value: Any) -> Any:
        pairs = (line.partition("=") for line in super().clean(value).splitlines() if line.strip())
        return {name.strip(): title.strip() or name.strip() for name, _sign, title in pairs} or None


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Short name"), max_length=50, help_text=_("For commands and the API, such as roof-2.")
    )


class WordsForm(forms.Form):
    title = forms.CharField(label=_("Title"))
    topic = forms.ChoiceField(label=_("Listed under"), choices=Topic.choices)
    needs = forms.CharField(label=_("What a project needs"), max_length=200, required=False)
    thing = forms.CharField(label=_("The word for one"), help_text=_("Such as building."))
    things = forms.CharField(label=_("The word for several"))
    instructions = ProseField(
        label=_("Instructions"),
        widget=forms.Textarea({"rows": 8}),
        help_text=_("Volunteers read them beside every task. Write one rule on each line."),
    )


class MethodForm(forms.Form):
    task_metres = forms.FloatField(label=_("Width of a task, in metres"), min_value=10, max_value=100_000)
    reach_metres = forms.FloatField(
        label=_("How far an object may reach into the next task, in metres"), min_value=0, max_value=1000
    )
    coarsest_metres = forms.FloatField(
        label=_("Largest pixel, in metres"), help_text=_("Coarser imagery is refused.")
    )
    cells = forms.TypedChoiceField(
        label=_("Cells along the side of a task"), choices=[(n, n) for n in (2, 4, 8, 16)], coerce=int
    )
    osm_key = forms.CharField(
        label=_("OpenStreetMap key"),
        required=False,
        help_text=_("What has this tag in an extract becomes a footprint, such as building."),
    )
    column = forms.CharField(
        label=_("Column or tag that holds the grade"), max_length=60, help_text=_("Such as roof:material.")
    )
    learner = forms.BooleanField(label=_("A model learns from the labels"), required=False)
    forecast = forms.BooleanField(label=_("The model sees only the earliest imagery"), required=False)
    metric = forms.ChoiceField(label=_("The model's main score"))

    def __init__(self, recipe: Recipe, **options: Any) -> None:
        super().__init__(**options)
        is_grade = recipe.shape == "grade"
        wanted = {
            "reach_metres": recipe.shape == "outline",
            "cells": recipe.cells,
            "osm_key": not recipe.cells,
            "column": is_grade,
            "forecast": is_grade,
            "metric": len(recipe.metrics) > 1,
        }
        self.fields["metric"].choices = [(each, Metric(each).label) for each in recipe.metrics]  # type: ignore[attr-defined]
        self.fields = {name: field for name, field in self.fields.items() if wanted.get(name, True)}


class NumberForm(forms.Form):
    unit = forms.CharField(label=_("Unit"), max_length=20, required=False)
    least = forms.FloatField(label=_("Smallest value"), required=False)
    most = forms.FloatField(label=_("Largest value"), required=False)


class RowForm(forms.Form):
    """One of several alike. A spare one that is left empty is passed over."""

    template_name = "recipes/row.html"
    texts: tuple[str, ...]

    def __init__(self, **options: Any) -> None:
        super().__init__(empty_permitted=True, use_required_attribute=False, **options)

    def has_changed(self) -> bool:
        return self.is_kept

    @property
    def is_filled(self) -> bool:
        return any(self[name].value() for name in self.texts)

    @property
    def is_kept(self) -> bool:
        return self.is_filled and not self.fields["remove"].clean(self["remove"].value())


class ClassForm(RowForm):
    texts = ("title", "name", "aliases")

    place = forms.IntegerField(label=_("Order"), required=False)
    title = forms.CharField(label=_("Title"))
    name = forms.RegexField(
        r"^[a-z0-9_-]+\Z",
        label=_("Name in files"),
        max_length=40,
        strip=True,
        required=False,
        error_messages={"invalid": _("Use only small letters, digits, hyphens and underscores.")},
    )
    colour = forms.CharField(label=_("Colour"), widget=forms.ColorInput, required=False)
    aliases = ListField(label=_("Other spellings, with commas between"), max_length=5000, required=False)
    severe = forms.BooleanField(label=_("Severe"), required=False)
    remove = forms.BooleanField(label=_("Remove"), required=False)


class AttributeForm(RowForm):
    texts = ("name", "title", "values")

    name = forms.CharField(label=_("Tag or column"), max_length=60)
    title = forms.CharField(label=_("Title"), required=False)
    values = ValuesField(
        label=_("Choices, one on each line"),
        widget=forms.Textarea({"rows": 3, "placeholder": "metal = Metal"}),
        required=False,
    )
    remove = forms.BooleanField(label=_("Remove"), required=False)


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Recipe file"),
        widget=forms.FileInput({"accept": ".toml"}),
        help_text=_(
            "A .toml file, such as one downloaded from this page. You can check it before you save it."
        ),
    )
