"""A hub does not start on a wrong configuration, and waits for services that are not up yet."""

import logging
import time
from collections.abc import Collection
from typing import Any

from hub.commands import HubCommand, migrate
from hub.errors import HubError
from hub.site import secret
from hub.site.checks.environment import check_variables
from hub.site.checks.services import SILENT, check_services

RETRY_SECONDS, REMIND_SECONDS, PATIENCE_SECONDS = 1, 30, 15
logger = logging.getLogger(__name__)


class CheckedCommand(HubCommand):
    """One that runs a hub, or a part of one."""

    migrates = False
    # The services that it would sooner start without than wait long for.
    can_spare: Collection[str] = ()

    def execute(self, *args: Any, **options: Any) -> Any:
        wait_until_fit(self.can_spare)
        migrate()
        secret.agree()
        return super().execute(*args, **options)


def wait_until_fit(can_spare: Collection[str] = ()) -> None:
    variables = check_variables()
    if wrong := [each.msg for each in variables if each.is_serious()]:
        raise HubError(" ".join(wrong))
    for each in variables:
        logger.warning("%s", each.msg)
    began, said = time.monotonic(), float("-inf")
    while faults := check_services():
        if wrong := [each.msg for each in faults if each.id != SILENT]:
            raise HubError(" ".join(wrong))
        now, causes = time.monotonic(), " ".join(each.msg for each in faults)
        if now - began >= PATIENCE_SECONDS and all(each.obj in can_spare for each in faults):
            logger.warning("Starting all the same. %s", causes)
            return
        if now - said > REMIND_SECONDS:
            said = now
            logger.warning("Waiting to start. %s", causes)
        time.sleep(RETRY_SECONDS)
