from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.attachments.attaching import remove, require_grading
from hub.attachments.jobs import attach_now
from hub.attachments.models import Kind
from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.projects.lifecycle import find_project

FILES = {
    Kind.TRACK: "a storm track: HURDAT2, or IBTrACS as CSV",
    Kind.RASTER: "a weather or hazard raster",
    Kind.ELEVATION: "a surface or terrain model",
    Kind.TABLE: "CSV, TSV, Excel (.xlsx) or Parquet",
    Kind.PHOTOS: "JPEG, PNG or WebP ground photos",
}
DETAILS = ("name", "licence", "credit", "storm", "key")


class Command(HubCommand):
    help = "Give a project's footprints columns or photos. With no file, list what is attached."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        what = parser.add_mutually_exclusive_group()
        for kind, text in FILES.items():
            metavar = "FOLDER_OR_ZIP" if kind == Kind.PHOTOS else "FILE"
            what.add_argument(f"--{kind}", type=Path, metavar=metavar, help=text)
        what.add_argument("--remove", metavar="NAME", help="remove an attachment, with its columns or photos")
        parser.add_argument(
            "--storm", metavar="NAME_OR_ID", help='such as Michael, "Michael 2018" or AL142018'
        )
        parser.add_argument(
            "--key",
            metavar="COLUMN[=ATTRIBUTE]",
            help="the table's key, or the footprints' column that names photos; by default, position decides",
        )
        parser.add_argument("--name", help="attaching again under the same name replaces")
        parser.add_argument("--license", dest="licence", metavar="SPDX")
        parser.add_argument("--credit", metavar="TEXT")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = find_project(slug)
        require_grading(project)
        details = {name: options[name] for name in DETAILS if options[name]}
        if kind := next((each for each in Kind.values if options[each]), None):
            with progress_bar() as progress:
                report = attach_now(project, kind, Path(options[kind]), progress, **details)
            self.say(report)
        elif details:
            raise HubError(f"Give a file to attach, with {' or '.join(f'--{each}' for each in FILES)}.")
        elif options["remove"]:
            remove(project, options["remove"])
            self.say(f"Removed {options['remove']}.")
        elif not project.attachments.exists():
            self.say("Nothing is attached.")
        else:
            for each in project.attachments.all():
                terms = ", ".join(filter(None, [each.kind, each.licence or "licence unknown", each.credit]))
                self.say(f"{each} ({terms})", *(f"  {line}" for line in each.report.splitlines()))
