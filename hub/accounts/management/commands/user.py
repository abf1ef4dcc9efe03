from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from hub.accounts.links import create_link
from hub.accounts.models import Agent, Role, User
from hub.accounts.people import change_role, create_key, create_team_member, find_user
from hub.accounts.recovery import give_link, reset_password
from hub.commands import HubCommand


class Command(HubCommand):
    help = "Make accounts and sign-in links, change roles, and reset passwords."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        for action, text in {
            "create": "make a member of the team; the last line is their API key",
            "role": "change someone's role",
            "link": "make a one-time sign-in link",
            "reset": "end someone's password, sessions and keys, and make a one-time sign-in link",
        }.items():
            add = actions.add_parser(action, help=text).add_argument
            add("name")
            if action in ("create", "role"):
                add("--role", required=True, choices=Role.values)

    def handle(self, *args: Any, action: str, name: str, **options: Any) -> None:
        if action == "create":
            user = create_team_member(name, options["role"])
            self._show_link(user, create_link(user))
            self.say("API key, shown only now:", create_key(user))
            return
        user = find_user(name)
        if action == "role":
            change_role(user, options["role"], user.in_team)
            self.say(f"{user} is now: {user.role}.")
        else:
            self._show_link(user, (reset_password if action == "reset" else give_link)(user, Agent.COMMAND))

    def _show_link(self, user: User, path: str) -> None:
        where = "this address" if settings.PUBLIC_URL else "this path on the hub"
        self.say(
            f"{user} ({user.role}) can sign in once, within a day, at {where}:", settings.PUBLIC_URL + path
        )
