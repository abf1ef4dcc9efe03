from typing import Any

from django.core.management import CommandParser

from hub.errors import HubError
from hub.site.apart import PartCommand
from hub.site.supervisor import QUEUES, supervise, workers


class Command(PartCommand):
    help = "Run jobs alone. Any number of workers may run, on any machines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queues", nargs="*", metavar="QUEUE", help=f"default: {' '.join(QUEUES)}")

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        if unknown := [each for each in queues if each not in QUEUES]:
            raise HubError(f"There is no queue {unknown[0]}. The queues are: {' '.join(QUEUES)}.")
        supervise(workers(queues or QUEUES))
