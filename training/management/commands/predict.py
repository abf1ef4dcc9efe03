from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.geo.geojson import write_collection
from training.access import find_learning_project
from training.predicting import predictions


class Command(HubCommand):
    help = "Write the champion's outlines over the whole area as GeoJSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")

    def handle(self, *args: Any, slug: str, out: Path, **options: Any) -> None:
        with progress_bar() as progress:
            count = write_collection(out, predictions(find_learning_project(slug), progress))
        self.say(f"Wrote {count:,} outlines to {out}.")
        trim_cache()
