from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.geo.vectors import read_area
from hub.imagery.describing import parse_bands
from hub.imagery.importing import import_imagery
from hub.imagery.models import Imagery
from hub.imagery.options import SOURCE, add_source_options, parse_date
from hub.imagery.sources import Source
from hub.progress import stage
from hub.projects.lifecycle import setting_up
from hub.projects.models import Policy
from hub.recipes.recipe import shipped_sources
from hub.wording import counted
from labeling.tables.planning import make_table_tasks
from labeling.tasks.planning import make_tasks

FOR_IMAGERY, FOR_A_TABLE = (
    ("before", "area", "test_area", "date", "crs", "bands"),
    ("group", "id", "answer", "ignore"),
)


class Command(HubCommand):
    help = "Import imagery or a table, and cut it into tasks."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_subparsers(required=True).add_parser("create", help=self.help).add_argument
        add("slug", help="the project's name in commands and addresses")
        add(
            "--recipe",
            required=True,
            metavar="NAME",
            help=f"{', '.join(shipped_sources())}, a saved recipe or a .toml file",
        )
        add("--imagery", action="append", metavar="SOURCE", help=SOURCE)
        add("--before", action="append", metavar="SOURCE", help="earlier imagery of the same ground")
        add_source_options(add)
        add("--area", type=Path, metavar="FILE", help="default: wherever the imagery has data")
        add("--test-area", type=Path, metavar="FILE", help="default: blocks drawn at random")
        add("--table", type=Path, metavar="FILE", help="in place of imagery: rows to grade, or polygons")
        add("--group", metavar="COLUMN", help="rows that share it stay in one split, such as a village's")
        add("--id", metavar="COLUMN", help="default: a column named id, or else the rows' numbers")
        add("--answer", metavar="COLUMN", help="default: the recipe's column")
        add("--ignore", action="extend", nargs="+", metavar="COLUMN", help="hidden from people and the model")
        add("--name", help="the title on pages; default: the slug")
        add("--sensitive", action="store_true", help="its releases hold only totals for each grid cell")
        add("--policy", choices=Policy.values, default=Policy.SAMPLE, help="when work is accepted")
        add("--open", action="store_true", help="let anyone who signs up take part; default: only the team")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        _require_one_source(options)
        facts = {"licence": options["license"], "credit": options["credit"]}
        date = parse_date(options["date"])
        area, remarks = read_area(options["area"]) if options["area"] else (None, [])
        test_area, more = read_area(options["test_area"]) if options["test_area"] else (None, [])
        fields = {
            "recipe": options["recipe"],
            "policy": options["policy"],
            "is_open": options["open"],
            "is_sensitive": options["sensitive"],
        }
        new = setting_up(slug=slug, name=options["name"] or slug, **fields)
        if options["table"]:
            columns = (options[name] or "" for name in ("group", "id", "answer", "ignore"))
            with new as project, progress_bar() as progress:
                report = make_table_tasks(project, options["table"], progress, *columns, **facts)
            self.say(*report, f"Created {slug}: {counted(project.tasks.count(), 'task')}.")
            return
        with new as project, progress_bar() as progress:
            source = Source.typed(options["imagery"], area, options["crs"])
            later, bands = 0.5 if options["before"] else 0.9, parse_bands(options["bands"])
            remarks += import_imagery(
                project, source, stage(progress, 0, later), date=date, bands=bands, **facts
            )
            if options["before"]:
                source = Source.typed(
                    options["before"], area or project.layers.get().coverage, options["crs"]
                )
                span = stage(progress, later, 0.9)
                remarks += import_imagery(project, source, span, Imagery.Role.BEFORE, **facts)
            progress(0.9, "Cutting the area into tasks")
            count = make_tasks(project, area, test_area)
        self.say(
            *remarks, *more, f"Created {slug}: {counted(count, 'task')} over {project.area_km2:,.3f} km²."
        )


def _require_one_source(options: dict[str, Any]) -> None:
    if bool(options["imagery"]) == bool(options["table"]):
        raise HubError("Give either --imagery or --table. To add a table to imagery, attach it afterwards.")
    source, others = ("table", FOR_IMAGERY) if options["table"] else ("imagery", FOR_A_TABLE)
    if stray := [name for name in others if options[name]]:
        raise HubError(f"--{stray[0].replace('_', '-')} does not go with --{source}.")
    if options["table"] and not options["group"]:
        raise HubError(
            "Name a column with --group. Rows that share it, such as a village's, stay in one split."
        )
