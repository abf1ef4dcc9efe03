import getpass
import os
import sys
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.jobs.runner import run_now
from hub.projects.lifecycle import find_project
from hub.wording import counted
from labeling.bridges.jobs import label_studio
from labeling.bridges.studio.connecting import connect, disconnect
from labeling.bridges.studio.sending import USUAL_TASKS

KEY_VARIABLE = "LABEL_STUDIO_API_KEY"


def positive(text: str) -> int:
    if not 0 < int(text) < 2**63:
        raise ValueError(text)
    return int(text)


class Command(HubCommand):
    help = "Have tasks mapped in Label Studio."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        about = f"make the project's twin there, with the token in {KEY_VARIABLE}"
        add = actions.add_parser("connect", help=about).add_argument
        add("slug")
        add("url", help="Label Studio's address")
        add(
            "--hub-url",
            required=not settings.PUBLIC_URL,
            default=settings.PUBLIC_URL,
            metavar="URL",
            help="where it and its annotators reach this hub",
        )
        add = actions.add_parser("send", help="send tasks, with footprints and suggestions").add_argument
        add("slug")
        add("--count", type=positive, default=USUAL_TASKS, metavar="N", help="default: %(default)s")
        add("--tasks", type=positive, nargs="+", default=[], metavar="ID", help="these, and not the next N")
        add = actions.add_parser("fetch", help="bring annotations back for review").add_argument
        add("slug")
        add("--take-back", action="store_true", help="also free the tasks that nobody has begun there")
        actions.add_parser("disconnect", help="forget the twin, and free its tasks").add_argument("slug")

    def handle(self, *args: Any, action: str, slug: str, **options: Any) -> None:
        project = find_project(slug)
        if action == "connect":
            studio = connect(project, options["url"], _api_key(), options["hub_url"], is_operators=True)
            self.say(f"Connected to {studio}")
            if not studio.is_backend:
                self.say(
                    f"It could not use {studio.hub_url} as its ML backend, so run fetch to get its work."
                )
        elif action == "disconnect":
            self.say(f"Disconnected, and freed {counted(disconnect(project), 'task')}.")
        else:
            wishes = {name: options[name] for name in ("count", "tasks", "take_back") if name in options}
            with progress_bar() as progress:
                report = run_now(label_studio, project, progress, **wishes)
            self.say(report)


def _api_key() -> str:
    """It is no argument, since other users of the computer can read those."""
    if key := os.environ.get(KEY_VARIABLE):
        return key
    if not sys.stdin.isatty():
        raise HubError(f"Put Label Studio's access token in {KEY_VARIABLE}.")
    return getpass.getpass("Label Studio's access token: ")
