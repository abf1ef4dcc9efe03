import json
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand
from hub.projects.lifecycle import find_project
from hub.recipes.metrics import Metric
from hub.site.status import status


class Command(HubCommand):
    help = "Show a project's progress."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        facts = status(find_project(slug))
        if options["json"]:
            self.say(json.dumps(facts))
            return
        champion = facts["champion"]
        scores = [
            f", {Metric(champion['metric']).label} {each[champion['metric']]:.2f} on {split}"
            for split, each in (champion["metrics"].items() if champion else ())
            if each.get(champion["metric"]) is not None
        ]
        self.say(
            f"area        {facts['area_km2']:,.3f} km²"
            if facts["area_km2"]
            else "area        none: it is a table",
            f"tasks       {facts['tasks']:,}: {_counts(facts['tasks_by_state'])}",
            f"splits      {_counts(facts['tasks_by_split'])}",
            f"footprints  {facts['footprints']:,}",
            f"labels      {facts['labels']:,}",
            f"releases    {facts['releases']:,}",
            f"champion    {'model ' + str(champion['version']) if champion else 'none yet'}"
            + "".join(scores),
        )


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
