import getpass
import sys
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.progress import Progress
from hub.projects.lifecycle import find_project
from hub.wording import counted
from stac_export.harvesting import sources
from stac_export.harvesting.as_labels import import_as_labels
from stac_export.harvesting.as_model import import_as_model
from stac_export.harvesting.as_project import import_as_project
from stac_export.harvesting.models import Dataset, Source


class Command(HubCommand):
    help = "List other hubs' and catalogs' datasets, and import them."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="list a hub's or a catalog's datasets").add_argument
        add("location", help="a hub's /stac/, a catalog's URL, a folder, or a tar.gz")
        add("--name", default="", help="default: from the location")
        add("--ask-key", action="store_true", help="read that hub's API key from the terminal or a pipe")
        actions.add_parser("list", help="show every source and its datasets")
        actions.add_parser("refresh", help="read a source again").add_argument("name")
        actions.add_parser("remove", help="forget a source; imports stay").add_argument("name")
        importing = actions.add_parser("import", help="import a dataset")
        add = importing.add_argument
        add("name", help="the source")
        add("dataset")
        one_of = importing.add_mutually_exclusive_group(required=True).add_argument
        one_of("--into", metavar="SLUG", help="as labels in this project")
        one_of("--new-project", metavar="SLUG", help="as a project with the same chips, labels and splits")
        one_of("--model", metavar="NAME", help="as a model for train --from")
        add("--recipe", default="", metavar="NAME", help="with --new-project, if the dataset has none")
        add("--as-class", default="", metavar="CLASS", help="take every label as this class")
        add("--train-on-test", action="store_true", help="with --into, allow learning from its test labels")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        with progress_bar() as progress:
            lines = getattr(self, f"_{action}")(progress, **options)
        self.say(*lines)

    def _add(self, progress: Progress, location: str, name: str, ask_key: bool, **rest: Any) -> list[str]:
        key = _read_key() if ask_key else ""
        return _described(sources.add_source(location, name, key, by_operator=True, progress=progress))

    def _list(self, progress: Progress, **rest: Any) -> list[str]:
        return [line for each in Source.objects.all() for line in _described(each)] or [
            "There are no sources."
        ]

    def _refresh(self, progress: Progress, name: str, **rest: Any) -> list[str]:
        source = sources.find_source(name)
        sources.refresh_source(source, progress)
        return _described(source)

    def _remove(self, progress: Progress, name: str, **rest: Any) -> list[str]:
        sources.remove_source(sources.find_source(name))
        return [f"Removed {name}. What was imported from it stays."]

    def _import(self, progress: Progress, name: str, dataset: str, **given: Any) -> list[str]:
        found = sources.find_dataset(sources.find_source(name), dataset)
        into, slug, model = given["into"], given["new_project"], given["model"]
        for option, fits in [("recipe", slug), ("train_on_test", into), ("as_class", into or slug)]:
            if given[option] and not fits:
                raise HubError(f"--{option.replace('_', '-')} does not go with this kind of import.")
        if into is not None:
            return import_as_labels(
                found, find_project(into), progress, given["train_on_test"], given["as_class"]
            )
        if slug is not None:
            return import_as_project(found, slug, progress, given["recipe"], given["as_class"])
        return import_as_model(found, model, progress)


def _read_key() -> str:
    """Never an argument, which the shell's history and other users' process lists would keep."""
    return getpass.getpass("API key: ") if sys.stdin.isatty() else sys.stdin.readline()


def _described(source: Source) -> list[str]:
    datasets = list(source.datasets.all())
    readers = "anyone" if source.is_public else "organisers only"
    lines = [f"{source} at {source.address}: {counted(len(datasets), 'dataset')}, shown to {readers}."]
    lines += [f"  The last refresh failed: {source.problem}"] * bool(source.problem)
    for each in datasets:
        state = "" if each.state == Dataset.State.LISTED else f" [{each.state}]"
        terms = " and ".join(each.licences) or "licence unknown"
        lines.append(f"  {each}{state}: {each.title} ({', '.join(each.collections)}; {terms})")
        notes = [*each.credits, each.origin, *(f"Warning: {flag}" for flag in each.flags)]
        lines += [f"      {note}" for note in notes if note]
    return lines
