from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError


class Command(HubCommand):
    help = "Fetch the weights and fill the cache, and say whether the hub is ready to go offline."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="SLUG", help="by default, every project")
        parser.add_argument("--check", action="store_true", help="only report")

    def handle(self, *args: Any, slugs: list[str], check: bool, **options: Any) -> None:
        # It loads torch, which --help need not wait for.
        from hub.site.preparing import prepare

        with progress_bar() as progress:
            found = prepare(slugs, check, progress)
        self.say(*found.done, *(f"Note: {each}" for each in found.notes))
        self.say(*(f"Not ready: {each}" for each in found.problems))
        if found.problems:
            raise HubError("The hub is not ready to go offline.")
        self.say("The hub is ready to go offline" + (f" with {', '.join(slugs)}." if slugs else "."))
