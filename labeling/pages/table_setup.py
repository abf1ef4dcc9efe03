"""From a name and a table to open tasks."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from hub.jobs.queue import jobs_of
from hub.licences import spdx
from hub.pages.forms import as_field_error, bind, errors_on
from hub.projects.lifecycle import setting_up
from hub.projects.models import Project
from hub.recipes.choosing import by_topic
from hub.recipes.library import sources
from hub.recipes.recipe import parse_recipe
from hub.tables import Table
from labeling import jobs
from labeling.pages.forms import ImageryFactsForm, NewProjectForm
from labeling.tables.answering import answer_column
from labeling.tables.planning import id_column
from labeling.tables.reading import read_rows
from labeling.tables.uploads import keep_table, kept_table


class NewTableProjectForm(NewProjectForm):
    file = forms.FileField(
        label=_("Table"),
        help_text=_("CSV, Excel or Parquet, with a row for each thing. Or a vector file of districts."),
    )
    field_order = ["name", "description", "file", "recipe"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        grading = {name for name, source in sources().items() if parse_recipe(source).shape == "grade"}
        offered = [(topic, [each for each in recipes if each[0] in grading]) for topic, recipes in by_topic()]
        recipe: Any = self.fields["recipe"]
        recipe.choices = [(topic, recipes) for topic, recipes in offered if recipes]
        recipe.label, recipe.initial = _("What to grade"), "earthquake-damage"


class ColumnsForm(forms.Form):
    template_name = ImageryFactsForm.template_name
    licences = ImageryFactsForm.licences

    group = forms.ChoiceField(
        label=_("Group column"),
        help_text=_(
            "Such as the village. Rows that share it stay together, so that the model is scored on groups "
            "that it has never seen."
        ),
    )
    key = forms.ChoiceField(
        label=_("Id column"),
        required=False,
        help_text=_("It names each row, so that answers can be added later."),
    )
    answer = forms.ChoiceField(
        label=_("Answer column"),
        required=False,
        help_text=_("Rows that have one count as accepted. People grade the rest."),
    )
    ignore = forms.MultipleChoiceField(
        label=_("Columns to leave out"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "Graders, the model and releases get all the others. Leave out people's names, and anything that "
            "gives the answer away."
        ),
    )
    licence = forms.CharField(
        label=_("Licence"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"list": "licences", "autocomplete": "off", "placeholder": "CC-BY-4.0"}),
    )
    credit = ImageryFactsForm.base_fields["credit"]

    def __init__(self, *args: Any, table: Table, **options: Any) -> None:
        super().__init__(*args, **options)
        columns = [(name, name) for name in table.columns]
        for name in ("group", "key", "answer", "ignore"):
            field: Any = self.fields[name]
            field.choices = columns if name == "ignore" else [("", "—"), *columns]

    def clean_licence(self) -> str:
        with as_field_error():
            return spdx(self.cleaned_data["licence"])


def new_project(request: HttpRequest) -> HttpResponse:
    form = bind(NewTableProjectForm, request)
    if form.is_valid():
        file = form.cleaned_data.pop("file")
        with errors_on(form), setting_up(**form.cleaned_data) as project:
            keep_table(project, file)
            return redirect("set-up-project", project.slug)
    return render(request, "labeling/set_up_table.html", {"form": form})


def columns(request: HttpRequest, project: Project) -> HttpResponse:
    job, path = jobs_of(project, jobs.table).first(), kept_table(project)
    context: dict[str, Any] = {"project": project, "job": job}
    if path and not (job and job.is_active):
        table = read_rows(path).table
        guesses = {"key": id_column(table), "answer": answer_column(table, project.recipe)}
        form = bind(ColumnsForm, request, table=table, initial=guesses | (job.arguments if job else {}))
        if form.is_valid():
            with errors_on(form):
                jobs.queue_table(project, **form.cleaned_data)
                return redirect("set-up-project", project.slug)
        context |= {"form": form, "table": table}
    return render(request, "labeling/set_up_table.html", context)
