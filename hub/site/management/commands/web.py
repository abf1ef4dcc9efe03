from typing import Any

from django.core.management import CommandParser

from hub.site.apart import PartCommand
from hub.site.supervisor import Address, supervise, web


class Command(PartCommand):
    help = "Run the web server alone. Any number may run, on any machines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, metavar="N", help="default: one for each core, up to 4")

    def handle(self, *args: Any, host: str, port: int, processes: int | None, **options: Any) -> None:
        supervise(web(Address.free(host, port), processes))
