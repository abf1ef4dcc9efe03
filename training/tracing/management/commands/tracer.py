from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.jobs.runner import run_now
from training.access import find_outlining_project
from training.tracing import jobs


class Command(HubCommand):
    help = "Tune click to trace on the accepted labels. The result is kept if it is better on validation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        with progress_bar() as progress:
            outcome = run_now(jobs.tune_tracing, find_outlining_project(slug), progress, yields=False)
        self.say(outcome)
        trim_cache()
