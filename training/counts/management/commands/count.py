import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.cache import trim_cache
from hub.commands import HubCommand, progress_bar
from training.access import find_outlining_project
from training.counts.asking import ask
from training.counts.estimating import Figure
from training.counts.jobs import count_now
from training.counts.serializers import CountSerializer
from training.counts.wording import interval


class Command(HubCommand):
    help = "Count structures and roof area, by class, with intervals."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--in", dest="area", type=Path, metavar="FILE", help="count only in this area")
        parser.add_argument("--points", type=Path, metavar="FILE", help="check against one point a structure")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, slug: str, area: Path | None, points: Path | None, **options: Any) -> None:
        project = find_outlining_project(slug)
        # Asking first refuses a bad file before the model has spent minutes.
        answer = ask(project, area_file=area, points_file=points)
        if answer.count.is_stale:
            with progress_bar() as progress:
                count_now(project, progress)
            trim_cache()
            answer = ask(project, area_file=area, points_file=points)
        if options["json"]:
            self.say(json.dumps(CountSerializer(answer).data))
            return
        rows = answer.count.classes if len(answer.count.classes) > 1 else []
        self.say(
            answer.quote,
            *(f"  {row.title}: {_text(row.structures)}; roof in m²: {_text(row.roof_m2)}" for row in rows),
            *answer.reasons,
            *filter(None, [answer.advice, answer.comparison]),
            *answer.notes,
        )


def _text(figure: Figure) -> str:
    if figure.estimate is None:
        return f"{figure.labelled:,}"
    return f"{figure.estimate:,}" + (f" ({interval(figure)})" if interval(figure) else "")
