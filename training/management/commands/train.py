from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.jobs.runner import run_now
from hub.projects.lifecycle import find_project
from training import jobs


class Command(HubCommand):
    help = "Train a model on the accepted labels. It becomes champion if it is better on validation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--deep", action="store_true", help="tune the encoder too; slow without a GPU")

    def handle(self, *args: Any, slug: str, deep: bool, **options: Any) -> None:
        with progress_bar() as progress:
            outcome = run_now(jobs.train, find_project(slug), progress, deep=deep)
        self.say(outcome)
        trim_cache()
