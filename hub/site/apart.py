"""What `web`, `worker` and `beat` share: each runs one part of a hub, with no disk in common."""

import os
from typing import Any

from hub.errors import HubError
from hub.site.checks.starting import CheckedCommand

NEEDED = ("DATABASE_URL", "REDIS_URL", "TRAINATHON_S3_BUCKET", "TRAINATHON_SECRET_KEY")


class PartCommand(CheckedCommand):
    # Submissions need only the database, and a job that needs what is down is put off.
    can_spare = ("broker", "store")

    def execute(self, *args: Any, **options: Any) -> Any:
        if missing := [name for name in NEEDED if not os.environ.get(name)]:
            raise HubError(
                f"To run a hub's parts apart, set {', '.join(missing)}. On one machine, use trainathon serve."
            )
        return super().execute(*args, **options)
