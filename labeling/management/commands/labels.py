from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.geo.geojson import write_collection
from hub.projects.lifecycle import find_project
from labeling.tasks.exporting import exported_features
from labeling.tasks.importing import import_labels


class Command(HubCommand):
    help = "Import finished labels, or export the accepted ones."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("import", help="store a file's shapes as accepted labels").add_argument
        add("slug")
        add("file", type=Path, help="outlines, lines or grades, with a `class` column")
        add("--complete-in", type=Path, required=True, metavar="FILE", help="the area where none is missing")
        add(
            "--license",
            default="",
            metavar="SPDX",
            help="default: a `license` column, or ODbL-1.0 with OSM ids, or CC-BY-4.0",
        )
        add = actions.add_parser("export", help="write the accepted labels as GeoJSON").add_argument
        add("slug")
        add("--out", type=Path, required=True, metavar="FILE")

    def handle(self, *args: Any, action: str, slug: str, **options: Any) -> None:
        project = find_project(slug)
        if action == "export":
            count = write_collection(options["out"], exported_features(project, project.labels.all()))
            self.say(f"Wrote {count:,} labels to {options['out']}.")
            return
        with progress_bar() as progress:
            report = import_labels(
                project, options["file"], options["complete_in"], progress, options["license"]
            )
        self.say(*report)
