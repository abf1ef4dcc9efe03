"""How forms look, and how they show the hub's errors."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.forms.renderers import DjangoTemplates
from django.http import HttpRequest
from django.urls import reverse

from hub.errors import HubError
from hub.uploads import store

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
def as_field_error(field: str = "") -> Iterator[None]:
    """Name the field only in a form's own `clean`."""
    try:
        yield
    except HubError as error:
        raise forms.ValidationError({field: str(error)} if field else str(error)) from error


class FilesInput(forms.FileInput):
    """A script sends the files ahead, and the form has only their keys. With no script it has the files."""

    template_name = "uploads/input.html"
    allow_multiple_selected = True
    suffixes: Sequence[str] = ()

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str | UploadedFile]:
        # One value has all the keys, because a form may have only a thousand values.
        return [*dict.fromkeys(data.get(f"{name}-held", "").split()), *files.getlist(name)]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        found = (store.find(each) for each in value or () if isinstance(each, str))
        held = [each for each in found if each and each.is_whole]
        config = {
            "endpoint": reverse("api-uploads"),
            "held": [{"key": each.key, "name": each.name, "size": each.size} for each in held],
            "suffixes": sorted(self.suffixes),
            "mostFiles": store.MOST_FILES,
        }
        keys = " ".join(each.key for each in held)
        return super().get_context(name, value, attrs) | {"config": json.dumps(config), "keys": keys}


class OneFileInput(FilesInput):
    allow_multiple_selected = False


class FilesField(forms.FileField):
    """Files of any size, whose upload survives a dropped connection and a refusal of the form."""

    widget: Any = FilesInput

    def __init__(self, *, suffixes: Sequence[str] = (), **options: Any) -> None:
        """Of a folder, only files with these `suffixes` are sent. The default is all."""
        super().__init__(**options)
        self.widget.suffixes = suffixes

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data

    def clean(self, data: Any, initial: Any = None) -> Any:
        clean_one = super().clean
        if not data:
            return clean_one(None) or []
        with as_field_error():
            return [clean_one(store.received(each)) for each in data]


class OneFileField(FilesField):
    widget = OneFileInput

    def clean(self, data: Any, initial: Any = None) -> Any:
        return next(iter(super().clean(data[-1:])), None)
