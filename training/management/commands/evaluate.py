from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.jobs.runner import run_now
from training import jobs
from training.access import find_learning_project


class Command(HubCommand):
    help = "Score a grading project's champion on its test split or another event, against chance."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--on", metavar="SLUG", help="another project with the same grades")

    def handle(self, *args: Any, slug: str, on: str | None, **options: Any) -> None:
        with progress_bar() as progress:
            outcome = run_now(jobs.evaluate, find_learning_project(slug), progress, event=on or slug)
        self.say(outcome)
        trim_cache()
