import datetime
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.geo.vectors import read_area
from hub.imagery.importing import import_imagery
from hub.imagery.models import Imagery
from hub.imagery.sources import raster_files
from hub.progress import stage
from hub.projects.lifecycle import setting_up
from hub.projects.models import Policy
from hub.recipes.recipe import shipped_sources
from hub.wording import counted
from labeling.tables.planning import make_table_tasks
from labeling.tasks.planning import make_tasks

FOR_IMAGERY, FOR_A_TABLE = ("before", "area", "test_area", "date"), ("group", "id", "answer", "ignore")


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
        add("--imagery", metavar="SOURCE", help="a raster file, a folder of them, or a URL")
        add("--before", metavar="SOURCE", help="earlier imagery of the same ground")
        add("--area", type=Path, metavar="FILE", help="default: wherever the imagery has data")
        add("--test-area", type=Path, metavar="FILE", help="default: blocks drawn at random")
        add("--table", type=Path, metavar="FILE", help="in place of imagery: rows to grade, or polygons")
        add("--group", metavar="COLUMN", help="rows that share it stay in one split, such as a village's")
        add("--id", metavar="COLUMN", help="default: a column named id, or else the rows' numbers")
        add("--answer", metavar="COLUMN", help="default: the recipe's column")
        add("--ignore", action="extend", nargs="+", metavar="COLUMN", help="hidden from people and the model")
        add("--license", default="", metavar="SPDX", help="of the imagery or table, such as CC-BY-4.0")
        add("--credit", default="", metavar="TEXT", help="for the imagery or table")
        add("--date", help="when the imagery was captured, as YYYY-MM-DD")
        add("--name", help="the title on pages; default: the slug")
        add("--sensitive", action="store_true", help="its releases hold only totals for each grid cell")
        add("--policy", choices=Policy.values, default=Policy.SAMPLE, help="when work is accepted")
        add("--open", action="store_true", help="let anyone who signs up take part; default: only the team")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        _require_one_source(options)
        facts = {"licence": options["license"], "credit": options["credit"]}
        date = _parse_date(options["date"]) if options["date"] else None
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
            with raster_files(options["imagery"], stage(progress, 0, 0.3)) as paths:
                import_imagery(project, paths, stage(progress, 0.3, 0.7), date=date, **facts)
            if options["before"]:
                with raster_files(options["before"], stage(progress, 0.7, 0.8)) as paths:
                    import_imagery(
                        project, paths, stage(progress, 0.8, 0.9), role=Imagery.Role.BEFORE, **facts
                    )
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


def _parse_date(text: str) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(text.strip()).date()
    except ValueError:
        raise HubError(f"The date {text} is not in the form YYYY-MM-DD, such as 2024-03-31.") from None
