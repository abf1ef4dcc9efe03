from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from hub.projects.models import Project
from hub.recipes.choosing import titles
from stac_export.harvesting.models import Dataset


class SourceForm(forms.Form):
    location = forms.CharField(
        label=_("Address"),
        max_length=2000,
        widget=forms.URLInput,
        help_text=_("Another hub's /stac/, or a static catalog's catalog.json."),
    )
    name = forms.SlugField(label=_("Short name"), max_length=50, required=False)
    key = forms.CharField(
        label=_("API key"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("For that hub's private releases. With a key, only organisers see what it lists."),
    )


class LabelledForm(forms.Form):
    as_class = forms.CharField(
        label=_("Take every label as this class"),
        required=False,
        max_length=100,
        help_text=_("For a dataset whose classes have other names than the recipe's."),
    )


class AsLabelsForm(LabelledForm):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"), to_field_name="slug")
    train_on_test = forms.BooleanField(
        label=_("Allow training on its test labels"),
        required=False,
        help_text=_("Otherwise they are taken only where the project has its own test split."),
    )
    field_order = ["project", "as_class"]

    def __init__(self, dataset: Dataset, **options: Any) -> None:
        super().__init__(**options)
        ready = Project.objects.filter(area_km2__gt=0).defer("area")
        fitting = [each.pk for each in ready if dataset.shape in ("", each.recipe.shape)]
        field: Any = self.fields["project"]
        field.queryset, self.has_projects = ready.filter(pk__in=fitting), bool(fitting)


class AsProjectForm(LabelledForm):
    slug = forms.CharField(label=_("Short name"), max_length=50)
    recipe = forms.ChoiceField(label=_("What the labels show"), choices=titles)
    field_order = ["slug", "recipe"]

    def __init__(self, dataset: Dataset, **options: Any) -> None:
        super().__init__(initial={"slug": slugify(dataset.name)[:50]}, **options)
        if dataset.shape:
            del self.fields["recipe"], self.fields["as_class"]


class AsModelForm(forms.Form):
    name = forms.SlugField(label=_("Name of the model"), max_length=50)

    def __init__(self, dataset: Dataset, **options: Any) -> None:
        super().__init__(initial={"name": f"{slugify(dataset.name)[:44]}-model"}, **options)
