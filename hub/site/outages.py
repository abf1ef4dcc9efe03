"""The answer to a request that failed. If it would work later, the answer says so."""

import errno
import logging
import sqlite3
import sys

from django.db import Error, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.defaults import server_error

from hub.errors import Unavailable

RETRY_SECONDS = 5
# SQLite raises OperationalError for a mistake in a query too.
SQLITE_DOWN = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
POSTGRES_FULL = "53100"
# A lost connection, a deadlock, a lack of resources, a lock not got, a shutdown, and a standby's refusal.
POSTGRES_DOWN = ("08", "40", "53", "55P03", "57", "25006")
logger = logging.getLogger(__name__)


class DiskFull(Unavailable):
    code = "disk_full"


class DatabaseUnavailable(Unavailable):
    code = "database_unavailable"


def outage_behind(error: BaseException | None) -> Unavailable | None:
    if isinstance(error, Unavailable):
        return error
    driver = error.__cause__ if isinstance(error, Error) else None
    state = getattr(driver, "sqlstate", None) or ""
    code = getattr(driver, "sqlite_errorcode", 0) & 0xFF
    has_no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if has_no_room or code == sqlite3.SQLITE_FULL or state == POSTGRES_FULL:
        return DiskFull(_("The hub's disk is full. Tell the organiser, and try again shortly."))
    is_cut_off = isinstance(error, OperationalError | InterfaceError) and not state
    if (
        code in SQLITE_DOWN
        if isinstance(driver, sqlite3.Error)
        else is_cut_off or state.startswith(POSTGRES_DOWN)
    ):
        return DatabaseUnavailable(_("The hub's database does not answer. Try again shortly."))
    return None


def failed(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception. Nothing here may touch the database."""
    error = sys.exception()
    is_for_program = request.path_info.startswith(("/api/", "/stac/"))
    if not (outage := outage_behind(error)):
        return (
            _json(_("The hub ran into a fault."), "fault", 500) if is_for_program else server_error(request)
        )
    if is_for_program:
        response = _json(str(outage), outage.code, outage.status)
    else:
        page = render_to_string("hub/refused.html", {"reason": str(outage)})
        response = HttpResponse(page, status=outage.status)
    cause = str(error).partition("\n")[0]
    logger.error("%s %r answered 503: %s", request.method, request.path, cause)
    # Django's own line would have the traceback.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


def _json(detail: str, code: str, status: int) -> HttpResponse:
    # STAC's clients read `description`.
    return JsonResponse({"detail": detail, "description": detail, "code": code}, status=status)
