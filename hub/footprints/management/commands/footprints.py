from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.footprints.importing import import_footprints
from hub.projects.lifecycle import find_project


class Command(HubCommand):
    help = "Add things that are already mapped. Mappers keep, fix or remove them."

    def add_arguments(self, parser: CommandParser) -> None:
        action = parser.add_subparsers(required=True).add_parser("import", help=self.help)
        action.add_argument("slug")
        action.add_argument("file", type=Path, help=".osm.pbf, .osm, or a vector file such as GeoJSON")
        action.add_argument("--license", default="", metavar="SPDX", help="of a vector file's shapes")

    def handle(self, *args: Any, slug: str, file: Path, **options: Any) -> None:
        with progress_bar() as progress:
            report = import_footprints(find_project(slug), file, progress, options["license"])
        self.say(*report)
