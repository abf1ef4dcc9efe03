from typing import Any

from hub.commands import HubCommand
from hub.site.secret import rekey


class Command(HubCommand):
    help = "Make this secret key the hub's. Sessions, signed links and stored keys to other servers end."

    def handle(self, *args: Any, **options: Any) -> None:
        rekey()
        self.say("This is now the hub's secret key. Restart each of its processes with it.")
