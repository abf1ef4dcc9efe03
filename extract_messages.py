"""Refresh the catalogs in hub/locale from the source. `make messages` runs this."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages import Catalog, extract, pofile
from django.conf import settings
from django.utils.translation.template import templatize

from hub.recipes.recipe import parse_recipe, shipped_sources

ROOT = Path(__file__).parent
LOCALE = ROOT / "hub" / "locale"
PACKAGES = ("hub", "labeling", "training", "stac_export")
KEYWORDS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"]),
    **dict.fromkeys(["ngettext", "ngettext_lazy"], (1, 2)),
    **dict.fromkeys(["pgettext", "pgettext_lazy"], ((1, "c"), 2)),
    **dict.fromkeys(["npgettext", "npgettext_lazy"], ((1, "c"), 2, 3)),
    # A job stores its title in English, and pages translate it.
    "job_kind": (1,),
}
SCRIPT_OPTIONS = {"jsx": False, "template_string": True, "parse_template_string": True}

# A message or its singular and plural, its context, its notes for translators, and its file.
Found = tuple[str | tuple[str, ...], str | None, list[str], Path]


def python_messages() -> Iterator[Found]:
    for path in _files("*.py"):
        yield from _extract("python", path.read_text("utf-8"), path)


def template_messages() -> Iterator[Found]:
    for path in _files("*.html"):
        # Django blanks out all but the messages, leaving calls that read as Python once they are unindented.
        lines = templatize(path.read_text("utf-8"), origin=str(path)).splitlines()
        yield from _extract("python", "".join(f"{line.strip()}\n" for line in lines), path)


def recipe_messages() -> Iterator[Found]:
    for name, source in shipped_sources().items():
        recipe = parse_recipe(source)
        texts = [recipe.title, recipe.needs, recipe.thing, recipe.things, recipe.instructions]
        texts += [each.title for each in recipe.classes]
        texts += [title for each in recipe.attributes for title in (each.title, *each.values.values())]
        yield from ((text, None, [], ROOT / "hub" / "recipes" / f"{name}.toml") for text in texts if text)


def script_messages() -> Iterator[Found]:
    for path in [ROOT / "hub/pages/static/hub.js", *sorted(ROOT.glob("labeling/editor/src/**/*.ts"))]:
        yield from _extract("javascript", path.read_text("utf-8"), path, SCRIPT_OPTIONS)


def _files(pattern: str) -> list[Path]:
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob(pattern))
    return sorted(path for path in paths if "node_modules" not in path.parts)


def _extract(method: str, source: str, path: Path, options: dict[str, bool] | None = None) -> Iterator[Found]:
    found = extract.extract(method, io.BytesIO(source.encode()), KEYWORDS, ["Translators:"], options)
    return ((message, context, notes, path) for _, message, notes, context in found)


def source_messages() -> dict[str, list[Found]]:
    """Each catalog's domain, with the messages that belong in it."""
    return {
        "django": [*python_messages(), *template_messages(), *recipe_messages()],
        "djangojs": [*script_messages()],
    }


def refresh(domain: str, messages: Iterable[Found]) -> None:
    template = Catalog()
    for message, context, notes, path in messages:
        template.add(message, None, [(path.relative_to(ROOT).as_posix(), 0)], (), notes, context=context)
    for path in sorted(LOCALE.glob(f"*/LC_MESSAGES/{domain}.po")):
        catalog = pofile.read_po(io.BytesIO(path.read_bytes()))
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            pofile.write_po(file, catalog, width=110, ignore_obsolete=True, include_lineno=False)
        lacking = sum(
            not all(each.string if each.pluralizable else [each.string]) for each in catalog if each.id
        )
        print(f"{path.relative_to(ROOT)}: {lacking} of {len(catalog)} messages are not translated")


if __name__ == "__main__":
    settings.configure()
    for domain, messages in source_messages().items():
        refresh(domain, messages)
