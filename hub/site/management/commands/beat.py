from typing import Any

from hub.site.apart import PartCommand
from hub.site.supervisor import beat, supervise


class Command(PartCommand):
    help = "Start training, suggestions and scheduled work, and recover jobs whose worker died. Run one."

    def handle(self, *args: Any, **options: Any) -> None:
        supervise(beat())
