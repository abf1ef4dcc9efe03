from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.jobs.runner import run_now
from hub.projects.lifecycle import find_project
from stac_export import jobs


class Command(HubCommand):
    help = "Freeze the accepted labels, their imagery and the champion as a release under /stac/."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--public", action="store_true", help="anyone who can reach the hub may download it, with no key"
        )

    def handle(self, *args: Any, slug: str, public: bool, **options: Any) -> None:
        with progress_bar() as progress:
            outcome = run_now(jobs.publish, find_project(slug), progress, public=public)
        self.say(outcome)
