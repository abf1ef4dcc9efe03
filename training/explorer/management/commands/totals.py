from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand
from hub.errors import HubError
from hub.projects.lifecycle import find_project
from hub.wording import counted
from training.explorer import wording
from training.explorer.exports import export
from training.explorer.survey import DEFAULT_THRESHOLD
from training.explorer.terms import terms_of
from training.explorer.totals import project_totals


class Command(HubCommand):
    help = "Write the totals of a project's grades for each district or grid cell, with 95% intervals."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        zones = parser.add_mutually_exclusive_group()
        zones.add_argument("--districts", type=Path, metavar="FILE", help="default: those given on its page")
        zones.add_argument("--grid", type=int, metavar="METRES", help="the side of a cell")
        parser.add_argument("--column", default="", help="the column that names the districts")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv or .gpkg")
        parser.add_argument("--footprints", action="store_true", help="a CSV row for each footprint instead")
        parser.add_argument(
            "--threshold",
            type=int,
            default=DEFAULT_THRESHOLD,
            metavar="PERCENT",
            help="the least chance at which a footprint is marked is_severe (default: %(default)s)",
        )

    def handle(self, *args: Any, slug: str, out: Path, threshold: int, **options: Any) -> None:
        if not 0 <= threshold <= 100:
            raise HubError("The threshold is a percentage, from 0 to 100.")
        project = find_project(slug)
        totals = project_totals(project, options["grid"], options["column"], options["districts"])
        export(project, totals, out, threshold, options["footprints"])
        zones = totals.zones
        what = counted(len(zones.names), "cell" if zones.metres else "district")
        how = f" of {zones.metres:,} m" if zones.metres else f", named by {zones.column or 'their order'}"
        self.say(
            wording.quote(totals),
            *wording.cautions(totals),
            *wording.zone_notes(zones),
            *filter(None, [terms_of(project).notice]),
            f"Wrote {out}, for {what}{how}.",
        )
