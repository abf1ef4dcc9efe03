from pathlib import Path
from typing import Any

import shapely
from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.errors import HubError
from hub.geo.vectors import read_area
from hub.imagery.describing import parse_bands
from hub.imagery.models import stack_of
from hub.imagery.options import SOURCE, add_source_options, parse_date
from hub.imagery.search import search
from hub.imagery.sources import Source
from hub.projects.lifecycle import find_project
from labeling.deliveries.asking import ask, find_request
from labeling.deliveries.delivering import deliver


class Command(HubCommand):
    help = "Find imagery, note a request for it, and add it to a project."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("search", help="list scenes of an area, newest first").add_argument
        add("--area", type=Path, metavar="FILE", required=True)
        add("--catalog", default="", metavar="URL", help="a STAC API or collection; default: OpenAerialMap")
        add("--since", metavar="DATE")
        add("--until", metavar="DATE")
        add = actions.add_parser("request", help="note that imagery has been asked for").add_argument
        add("slug")
        add("--date", required=True, help="when it is to be captured, as YYYY-MM-DD")
        add("--area", type=Path, metavar="FILE", help="default: the ground that lacks usable imagery")
        add("--provider", default="", metavar="TEXT", help="who was asked")
        add("--note", default="", metavar="TEXT")
        add = actions.add_parser("add", help="make tasks on new ground, and reopen bad imagery").add_argument
        add("slug")
        add("sources", nargs="+", metavar="SOURCE", help=SOURCE)
        add("--request", type=int, metavar="NUMBER", help="the request that it answers")
        add("--area", type=Path, metavar="FILE", help="ground to add to the project; default: the request's")
        add_source_options(add)
        actions.add_parser("list", help="show a project's imagery and requests").add_argument("slug")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        area, remarks = read_area(options["area"]) if options.get("area") else (None, [])
        self.say(*remarks)
        getattr(self, f"_{action}")(area, options)

    def _search(self, area: shapely.Geometry, options: dict[str, Any]) -> None:
        days = parse_date(options["since"]), parse_date(options["until"])
        scenes = search(area, options["catalog"], *days, is_operators=True)
        for scene in scenes:
            size = f"{scene.metres:.2f} m" if scene.metres else ""
            facts = [scene.date, size, f"{scene.share:.0%} of the area", scene.licence or "licence unknown"]
            self.say(", ".join(map(str, filter(None, [scene.title, *facts, scene.credit]))), f"  {scene.url}")
        self.say("Give a scene's address as --imagery." if scenes else "No imagery of that area was found.")

    def _request(self, area: shapely.Geometry | None, options: dict[str, Any]) -> None:
        if not (date := parse_date(options["date"])):
            raise HubError("The date is blank.")
        request = ask(find_project(options["slug"]), date, area, options["provider"], options["note"])
        self.say(f"Noted request {request.pk}, for {request.area_km2:,.3f} km² on {request.date}.")

    def _add(self, area: shapely.Geometry | None, options: dict[str, Any]) -> None:
        project = find_project(options["slug"])
        request = find_request(project, options["request"]) if options["request"] else None
        facts = {"licence": options["license"], "credit": options["credit"]}
        facts |= {"date": parse_date(options["date"]), "bands": parse_bands(options["bands"])}
        with progress_bar() as progress:
            source = Source.typed(options["sources"], area, options["crs"])
            report = deliver(project, source, progress, request, **facts)
        self.say(*report)

    def _list(self, area: None, options: dict[str, Any]) -> None:
        project = find_project(options["slug"])
        for each in stack_of(project).reverse():
            facts = [f"{each.metres_per_pixel:.2f} m", " ".join(each.bands), each.licence, each.credit]
            when = "imported" if each.date_is_assumed else "captured"
            self.say(f"Imagery {when} {each.date}: {', '.join(filter(None, facts))}")
        for request in project.imagery_requests.all():
            state = "delivered" if request.deliveries.exists() else "waiting"
            facts = [f"{request.area_km2:,.3f} km² on {request.date}", request.provider, state]
            self.say(f"Request {request.pk}: {', '.join(filter(None, facts))}")
