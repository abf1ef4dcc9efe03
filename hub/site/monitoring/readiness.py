"""What this web process can reach. Anyone may ask, so the answers name no host and no cause."""

import shutil
from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from hub.errors import HubError
from hub.files import SPARE_DISK_BYTES
from hub.projects.models import Project
from hub.site.checks.services import ask_broker
from hub.site.monitoring.readings import Reading
from hub.storage.files import storage

OK, DOWN, LOW, FULL = "ok", "down", "low", "full"
FULL_BYTES = 1_000_000


def database_answers() -> bool:
    try:
        Project.objects.exists()
    except Error:
        return False
    return True


def _watched(ask: Callable[[], None]) -> Reading[bool]:
    def answers() -> bool:
        try:
            ask()
        except (HubError, OSError):
            return False
        return True

    return Reading(answers, fresh_seconds=2, wait_seconds=0.8)


WATCHED = {"broker": _watched(ask_broker), "store": _watched(lambda: storage().check())}


def states() -> dict[str, str]:
    for reading in WATCHED.values():
        reading.start()
    free = shutil.disk_usage(settings.DATA_DIR).free
    return {
        "database": OK if database_answers() else DOWN,
        **{name: OK if reading.get() else DOWN for name, reading in WATCHED.items()},
        "disk": FULL if free < FULL_BYTES else LOW if free < SPARE_DISK_BYTES else OK,
    }


def ready(request: HttpRequest) -> HttpResponse:
    """A process that can store a submission stays in service, whatever else it lacks."""
    found = states()
    can_store = found["database"] == OK and not (found["disk"] == FULL and connection.vendor == "sqlite")
    status = OK if set(found.values()) == {OK} else "degraded" if can_store else DOWN
    return JsonResponse({"status": status, **found}, status=200 if can_store else 503)
