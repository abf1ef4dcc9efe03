from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from hub.accounts.links import create_link
from hub.commands import progress_bar
from hub.site.demo.seeding import demo_accounts, demo_project
from hub.site.management.commands import serve
from hub.site.supervisor import Address


class Command(serve.Command):
    help = "Run a hub with a project that is ready to play, and print a sign-in link for each role."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--scene", type=Path, metavar="DIR", help="default: a generated practice town")

    def prepare(self, address: Address, options: dict[str, Any]) -> None:
        with progress_bar() as progress:
            project = demo_project(options["scene"], progress)
        self.say(f"{project}: {project.description}", "", "Sign in as:")
        for user in demo_accounts():
            self.say(
                f"  {user.role:<10} {settings.PUBLIC_URL or address.url}{create_link(user, reusable=True)}"
            )
        self.say("")
