from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand
from hub.files import replacing
from hub.projects.lifecycle import find_project
from hub.wording import counted
from labeling.bridges.osm.lacking import lacking, withheld
from labeling.bridges.osm.offers import make_offer, withdraw_offer
from labeling.bridges.osm.writing import osm_xml


class Command(HubCommand):
    help = "Offer the accepted labels that OpenStreetMap lacks. Nothing is uploaded."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("offer", help="let the project's mappers take them").add_argument
        add("slug")
        add("--permission", default="", metavar="TEXT", help="where the imagery's owner allows tracing it")
        add = actions.add_parser("export", help="write them as an .osm file").add_argument
        add("slug")
        add("--out", type=Path, required=True, metavar="FILE")
        actions.add_parser("withdraw", help="end the offer, and its links").add_argument("slug")

    def handle(self, *args: Any, action: str, slug: str, **options: Any) -> None:
        project = find_project(slug)
        if action == "offer":
            make_offer(project, options["permission"])
            self.say("The labels are offered on the project's page.")
        elif action == "withdraw":
            withdraw_offer(project)
            self.say("The labels are no longer offered.")
        else:
            shapes = lacking(project)
            with replacing(options["out"]) as draft:
                draft.write_bytes(osm_xml(shapes))
            self.say(f"Wrote {counted(len(shapes), 'shape')} to {options['out']}.")
            if count := withheld(project):
                self.say(
                    f"Left out {counted(count, 'label')} from files whose terms may not suit OpenStreetMap."
                )
            if not project.uses_osm:
                self.say("No OpenStreetMap data was imported, so some of these may be there already.")
