from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.footprints.importing import import_footprints, import_from_overpass
from hub.jobs.runner import run_now
from hub.projects.lifecycle import find_project
from training.detection.jobs import detect


class Command(HubCommand):
    help = "Add things that are already mapped, or that a model finds."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("import", help="add a file's shapes, to keep, fix or grade").add_argument
        add("slug")
        add("file", type=Path, help=".osm.pbf, .osm, or a vector file such as GeoJSON")
        add("--license", default="", metavar="SPDX", help="of a vector file's shapes")
        add("--whole", action="store_true", help="it has all of OSM in the area, so remove what it lacks")
        actions.add_parser("osm", help="add what OpenStreetMap has in the area, by Overpass").add_argument(
            "slug"
        )
        add = actions.add_parser("detect", help="add what a model finds in the earliest imagery").add_argument
        add("slug")
        add("--from", dest="source", required=True, metavar="SLUG", help="a project that outlines objects")

    def handle(self, *args: Any, action: str, slug: str, **options: Any) -> None:
        project = find_project(slug)
        with progress_bar() as progress:
            if action == "import":
                report = import_footprints(
                    project, options["file"], progress, options["license"], options["whole"]
                )
            elif action == "osm":
                report = import_from_overpass(project, progress)
            else:
                report = [run_now(detect, project, progress, source=options["source"])]
                trim_cache()
        self.say(*report)
