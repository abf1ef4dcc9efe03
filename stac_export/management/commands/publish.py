from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.jobs.runner import run_now
from hub.projects.lifecycle import find_project
from stac_export import jobs
from stac_export.schedules import PERIODS, set_schedule


class Command(HubCommand):
    help = "Freeze the accepted labels, their imagery and the champion as a release under /stac/."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--public", action="store_true", help="anyone who can reach the hub may download it, with no key"
        )
        parser.add_argument(
            "--predictions", action="store_true", help="add the model's own outlines, apart from the labels"
        )
        parser.add_argument(
            "--every",
            choices=[*PERIODS, "never"],
            help="publish nothing now, but whenever there is news at that interval",
        )

    def handle(self, *args: Any, slug: str, every: str | None, **options: Any) -> None:
        project, order = find_project(slug), {name: options[name] for name in ("public", "predictions")}
        if every:
            set_schedule(project, None if every == "never" else every, **order)
            kind = "public" if order["public"] else "private"
            plan = f"While the hub runs, it makes a {kind} release every {every} in which there is news."
            self.say("No releases are scheduled." if every == "never" else plan)
            return
        with progress_bar() as progress:
            outcome = run_now(jobs.publish, project, progress, **order)
        self.say(outcome)
