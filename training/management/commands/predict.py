from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.geo.geojson import write_collection
from hub.wording import counted
from training.access import find_learning_project
from training.predicting import predictions, write_properties


class Command(HubCommand):
    help = "Write what the champion finds or grades over the whole area as GeoJSON, or grades as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")

    def handle(self, *args: Any, slug: str, out: Path, **options: Any) -> None:
        project = find_learning_project(slug)
        is_sheet = project.recipe.shape == "grade" and out.suffix.lower() == ".csv"
        write = write_properties if is_sheet else write_collection
        with progress_bar() as progress:
            count = write(out, predictions(project, progress))
        self.say(f"Wrote {counted(count, project.recipe.shape)} to {out}.")
        trim_cache()
