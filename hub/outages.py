"""Telling a failure that will pass from a fault."""

import errno
import sqlite3

from django.db import Error, InterfaceError, OperationalError
from django.utils.translation import gettext as _

from hub.errors import Unavailable

# SQLite raises OperationalError for a mistake in a query too.
SQLITE_DOWN = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}
POSTGRES_FULL = "53100"
# A lost connection, a deadlock, a lack of resources, a lock not got, a shutdown, and a standby's refusal.
POSTGRES_DOWN = ("08", "40", "53", "55P03", "57", "25006")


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
