import datetime
from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.jobs.runner import run_now
from training import jobs
from training.access import find_learning_project
from training.champions import pin


class Command(HubCommand):
    help = "Train a model on the accepted labels. It becomes champion if it is better on validation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        how = parser.add_mutually_exclusive_group().add_argument
        how("--deep", action="store_true", help="tune the encoder too; slow without a GPU, but it resumes")
        how("--from", dest="source", metavar="NAME", help="also try a base model or another project's model")
        how(
            "--pin",
            type=int,
            metavar="VERSION",
            help="train nothing, but make this model champion and keep it so",
        )
        parser.add_argument(
            "--at", metavar="HH:MM", help="with --deep: leave it for the running hub to start then"
        )

    def handle(
        self, *args: Any, slug: str, deep: bool, source: str | None, at: str | None, **options: Any
    ) -> None:
        project = find_learning_project(slug)
        if options["pin"] is not None:
            pin(project, options["pin"])
            self.say(f"Model {options['pin']} is champion until it is unpinned on the model page.")
            return
        if at:
            job = jobs.ask_for_training(project, deep, _parse_clock(at))
            self.say(f"{job.message} The hub must be running then, or it starts when the hub next does.")
            return
        with progress_bar() as progress:
            if source:
                outcome = run_now(jobs.borrow, project, progress, source=source)
            else:
                outcome = run_now(jobs.tune if deep else jobs.train, project, progress)
        self.say(outcome)
        trim_cache()


def _parse_clock(text: str) -> datetime.time:
    try:
        return datetime.time.fromisoformat(text.strip().zfill(5)).replace(tzinfo=None)
    except ValueError:
        raise HubError(f"The time {text} is not on the 24-hour clock, such as 22:30.") from None
