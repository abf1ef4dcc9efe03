"""From a recipe to a form, and back."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.text import slugify

from hub.errors import HubError
from hub.recipes.forms import AttributeForm, ClassForm, MethodForm, NumberForm, RowForm, WordsForm
from hub.recipes.recipe import MOST_CLASSES, parse_recipe
from hub.recipes.wording import PROSE, translated
from hub.recipes.writing import as_toml

SPARE_ATTRIBUTES = 3
# People who are colour-blind can tell these apart.
COLOURS = ["#56b4e9", "#f0e442", "#e69f00", "#cc3311", "#009e73", "#cc79a7", "#0072b2", "#ffffff", "#999999"]


class Draft:
    """A recipe being edited. What the form does not show, such as its shape, stays as in `start`."""

    def __init__(self, start: str, posted: Mapping[str, Any] | None = None) -> None:
        self.start, self.recipe = start, parse_recipe(start)
        self._posted, self._originals = posted, dict[str, str]()
        shown = self._worded(self.recipe.model_dump(mode="json"), self._translate)
        self.words = self._form(WordsForm, "words", shown)
        method = {**shown, "learner": bool(shown["learner"]), "metric": self.recipe.headline}
        self.method = self._form(MethodForm, "method", method, recipe=self.recipe)
        self.number = self._form(NumberForm, "number", shown["number"]) if self.recipe.number else None

        used = {each.colour.lower() for each in self.recipe.classes}
        classes = [*shown["classes"], *({"colour": each} for each in COLOURS if each not in used)]
        self.classes = [
            self._form(ClassForm, f"class{at}", {**each, "place": at})
            for at, each in enumerate(classes[: 1 if self.number else MOST_CLASSES], 1)
        ]
        if self.recipe.shape != "grade" or self.number:
            for row in self.classes:
                del row.fields["severe"]
        if self.number:
            for name in ("place", "aliases", "remove"):
                self.classes[0].fields[name].widget = forms.HiddenInput()
        attributes: list[dict[str, Any]] = [*shown["attributes"], *[{}] * SPARE_ATTRIBUTES]
        self.attributes = [
            self._form(AttributeForm, f"attribute{at}", e) for at, e in enumerate(attributes, 1)
        ]

    def _form(self, kind: Any, prefix: str, initial: dict[str, Any], **options: Any) -> Any:
        return kind(data=self._posted, prefix=prefix, initial=initial, label_suffix="", **options)

    def source(self) -> str | None:
        """None if something is wrong. It is then shown beside its field or, with none, raised."""
        classes, attributes = ([e for e in rows if e.is_kept] for rows in (self.classes, self.attributes))
        parts = [self.words, self.method, *filter(None, [self.number]), *classes, *attributes]
        if [each for each in parts if not each.is_valid()]:
            return None
        classes.sort(key=lambda row: row.cleaned_data["place"] or 0)
        source = as_toml(self._worded(self._values(classes, attributes), self._restore))
        try:
            recipe = parse_recipe(source)
        except HubError as error:
            match error.details.get("where"):
                case ["classes" | "attributes" as kind, int(at), str(name), *_]:
                    beside = [(classes if kind == "classes" else attributes)[at]]
                case [str(name)]:
                    beside = [self.words, self.method]
                case _:
                    raise
            form: forms.Form | None = next((each for each in beside if name in each.fields), None)
            if form is None:
                raise
            form.add_error(name, str(error.details["problem"]))
            return None
        # An uploaded file that was only looked over keeps its comments.
        return self.start if recipe == self.recipe else source

    def _values(self, classes: list[RowForm], attributes: list[RowForm]) -> dict[str, Any]:
        values = self.recipe.model_dump(mode="json", exclude_defaults=True)
        values |= self.words.cleaned_data | self.method.cleaned_data
        values["learner"] = self.recipe.fitting_learner if values["learner"] else None
        if self.recipe.metric is None and values.get("metric") == self.recipe.headline:
            del values["metric"]
        if self.number:
            values["number"] = {**values["number"], **self.number.cleaned_data}
        values["classes"] = [_row(each) for each in classes]
        for at, each in enumerate(values["classes"], 1):
            each["name"] = each["name"] or slugify(each["title"])[:40] or f"class-{at}"
        values["attributes"] = [_row(each) for each in attributes]
        return values

    def _worded(self, value: Any, change: Any, is_prose: bool = False) -> Any:
        if isinstance(value, dict):
            return {k: self._worded(each, change, is_prose or k in PROSE) for k, each in value.items()}
        if isinstance(value, list):
            return [self._worded(each, change) for each in value]
        return change(value) if is_prose else value

    def _translate(self, text: str) -> str:
        self._originals[translated(text)] = text
        return translated(text)

    def _restore(self, text: str) -> str:
        """A shipped text that was left alone goes on being translated for each reader."""
        return self._originals.get(text, text)


def _row(form: RowForm) -> dict[str, Any]:
    return {key: value for key, value in form.cleaned_data.items() if key not in ("place", "remove")}
