import argparse
import shlex
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.files import replacing
from hub.geo.geojson import write_collection
from hub.geo.vectors import read_area
from hub.projects.lifecycle import find_project
from hub.projects.models import Project
from hub.recipes.spellings import Spellings
from labeling.jobs import import_file
from labeling.tables.exporting import answered_rows
from labeling.tasks.exporting import exported_features
from labeling.tasks.seeding import seed_labels, spellings_in
from labeling.tasks.unmatched import unmatched_file

MAP: dict[str, Any] = {
    "action": "extend",
    "nargs": "+",
    "default": [],
    "metavar": "SPELLING=CLASS",
    "help": "take this spelling for this class; with no class, skip it",
}


def pair(text: str) -> tuple[str, str]:
    spelling, _, name = text.rpartition("=")
    if not spelling.strip():
        raise argparse.ArgumentTypeError(f"{text} is not SPELLING=CLASS")
    return spelling, name


def export(project: Project, path: Path) -> int:
    if not project.is_table or path.suffix.lower() in (".geojson", ".json"):
        return write_collection(path, exported_features(project, project.labels.all()))
    if path.suffix.lower() not in ("", ".csv"):
        raise HubError(f"This writes CSV or GeoJSON, so name the file {path.stem}.csv.")
    sheet = answered_rows(project)
    with replacing(path) as draft:
        draft.write_bytes(sheet.csv())
    return len(sheet.rows)


class Command(HubCommand):
    help = "Import finished labels, take them from footprints' tags, or export the accepted ones."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("import", help="store a file's shapes as accepted labels").add_argument
        add("slug")
        add("file", type=Path, help="outlines, lines or grades; or answers by id")
        add(
            "--complete-in",
            type=Path,
            metavar="FILE",
            help="the area where none is missing; a table has none",
        )
        add(
            "--license",
            default="",
            metavar="SPDX",
            help="default: a `license` column, or ODbL-1.0 with OSM ids, or CC-BY-4.0",
        )
        add("--column", default="", metavar="NAME", help="default: the recipe's column, or `class`")
        add("--map", type=pair, **MAP)
        add = actions.add_parser("seed", help="store the footprints' tags as accepted grades").add_argument
        add("slug")
        add("--map", type=pair, **MAP)
        add("--within", type=Path, metavar="FILE", help="only the footprints in this area")
        add("--dry-run", action="store_true", help="list the spellings, and store nothing")
        add = actions.add_parser(
            "export", help="write the accepted labels as GeoJSON, or a table's as CSV"
        ).add_argument
        add("slug")
        add("--out", type=Path, required=True, metavar="FILE")

    def handle(self, *args: Any, action: str, slug: str, **options: Any) -> None:
        project = find_project(slug)
        if action == "export":
            count = export(project, options["out"])
            self.say(f"Wrote {count:,} labels to {options['out']}.")
            return
        chosen = dict(options["map"])
        if action == "seed":
            self.seed(project, chosen, options["within"], options["dry_run"])
            return
        with progress_bar() as progress:
            report = import_file(
                project,
                options["file"],
                options["complete_in"],
                progress,
                options["license"],
                chosen,
                options["column"],
            )
        if path := unmatched_file(project):
            report.append(f"The shapes that did not match are in {path}, until the next import.")
        self.say(*report)

    def seed(self, project: Project, chosen: dict[str, str], area: Path | None, is_dry: bool) -> None:
        within, remarks = read_area(area) if area else (None, [])
        spellings, found = Spellings(project.recipe, chosen), spellings_in(project, within)
        for each in found:
            outcome = spellings.class_of(each.text) or "skipped"
            if each.proposed and each.proposed != outcome and not spellings.has_choice(each.text):
                outcome += f" (try --map {shlex.quote(f'{each.text}={each.proposed}')})"
            self.say(f"{each.count:>8,}  {each.text:<24}  {outcome}")
        if is_dry:
            unused = spellings.unused(each.text for each in found)
            self.say(
                *unused,
                "Nothing was stored." if found else f"No footprint has the tag {project.recipe.column}.",
            )
        else:
            self.say(*seed_labels(project, chosen, within), *remarks)
