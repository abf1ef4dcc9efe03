"""How forms look, and how they show the hub's errors."""

import contextlib
from collections.abc import Iterator
from typing import Any, TypeVar

from django import forms
from django.forms.renderers import DjangoTemplates
from django.http import HttpRequest

from hub.errors import HubError

AnyForm = TypeVar("AnyForm", bound=forms.BaseForm)


class Renderer(DjangoTemplates):
    form_template_name = "hub/form.html"


def bind(form: type[AnyForm], request: HttpRequest, **options: Any) -> AnyForm:
    """The form with what was posted, or blank. Of several on a page, only the one sent is bound."""
    names = [*request.POST, *request.FILES]
    if request.method == "POST" and (
        "prefix" not in options or any(n.startswith(options["prefix"]) for n in names)
    ):
        options |= {"data": request.POST, "files": request.FILES}
    return form(label_suffix="", **options)


def cleaned(form: type[forms.BaseForm], request: HttpRequest) -> dict[str, Any]:
    """The values of a form that is little more than a button, and so has no page to show errors on."""
    return _values(bind(form, request))


def queried(form: type[forms.BaseForm], request: HttpRequest) -> dict[str, Any]:
    """The values in the address."""
    return _values(form(data=request.GET))


def _values(bound: forms.BaseForm) -> dict[str, Any]:
    if not bound.is_valid():
        raise HubError(" ".join(f"{name}: {errors[0]}" for name, errors in bound.errors.items()))
    return bound.cleaned_data


@contextlib.contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a refusal on the form, so that what was typed is not lost."""
    try:
        yield
    except HubError as error:
        form.add_error(None, str(error))


@contextlib.contextmanager
def as_field_error() -> Iterator[None]:
    try:
        yield
    except HubError as error:
        raise forms.ValidationError(str(error)) from error


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(each, initial) for each in data or [None]]
