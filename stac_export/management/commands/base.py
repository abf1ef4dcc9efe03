from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from stac_export.material import material_of_release
from stac_export.models import Release
from training.access import find_outlining_project
from training.bases import Material, create_base, material_of


class Command(HubCommand):
    help = "Pool projects or releases into a base model, and score it on each one left out in turn."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_subparsers(required=True).add_parser("create", help=self.help).add_argument
        add("name")
        add(
            "--from",
            dest="sources",
            nargs="+",
            required=True,
            metavar="SOURCE",
            help="project slugs or release ids",
        )

    def handle(self, *args: Any, name: str, sources: list[str], **options: Any) -> None:
        with progress_bar() as progress:
            base = create_base(name, [_material(source) for source in sources], progress)
        for source in base.ancestry:
            self.say(
                f"Trained without {source['name']}, it scores F1 {source['left_out'].get('f1', 0):.2f} there."
            )
        self.say(f"Created {base}. Try it on a project: trainathon train SLUG --from {base}")
        trim_cache()


def _material(source: str) -> Material:
    release = Release.objects.served().filter(name=source).first()
    return material_of_release(release) if release else material_of(find_outlining_project(source))
