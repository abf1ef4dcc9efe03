from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from hub.accounts.links import create_link, needs_organiser
from hub.pages.access import network_urls
from hub.site.checks.starting import CheckedCommand
from hub.site.supervisor import Address, beat, only_hub, supervise, web, workers


class Command(CheckedCommand):
    help = "Run the web server, the workers and beat, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the local network in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        address = Address.free(host, port)
        with only_hub():
            self.say(f"Data is kept in {settings.DATA_DIR}")
            self.prepare(address, options)
            self.say(f"Starting the hub at {address.url}/ (Ctrl-C stops it)")
            for url in (
                [settings.PUBLIC_URL] if settings.PUBLIC_URL else network_urls(address.ip, address.port)
            ):
                self.say(f"Others on the network reach it at {url}/")
            supervise(web(address) + workers() + beat())

    def prepare(self, address: Address, options: dict[str, Any]) -> None:
        if needs_organiser():
            self.say(
                "Create the organiser with this one-time link:",
                f"  {settings.PUBLIC_URL or address.url}{create_link(None)}",
            )
