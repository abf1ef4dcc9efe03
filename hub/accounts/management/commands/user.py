from typing import Any

from django.core.management import CommandParser

from hub.accounts.links import create_link
from hub.accounts.models import Role
from hub.accounts.people import create_key, create_team_member, find_user
from hub.commands import HubCommand


class Command(HubCommand):
    help = "Make accounts and sign-in links."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser(
            "create", help="make a member of the team; the last line is their API key"
        )
        create.add_argument("name")
        create.add_argument("--role", required=True, choices=Role.values)
        actions.add_parser("link", help="make a one-time sign-in link").add_argument("name")

    def handle(self, *args: Any, action: str, name: str, **options: Any) -> None:
        user = create_team_member(name, options["role"]) if action == "create" else find_user(name)
        self.say(
            f"{user} ({user.role}) can sign in once, within a day, at this path on the hub:",
            create_link(user),
        )
        if action == "create":
            self.say("API key, shown only now:", create_key(user))
