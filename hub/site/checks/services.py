"""Whether the database, the broker and the store answer, and take this hub's credentials."""

import secrets
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import DatabaseError, connection

from hub.errors import HubError, Unavailable
from hub.site import secret
from hub.site.checks.environment import check_variables
from hub.site.logs import redacted
from hub.storage import sharing
from hub.storage.files import bucket, storage

SECONDS = 3
SILENT, REFUSED = "trainathon.E004", "trainathon.E005"


def ask_database() -> None:
    """This and the others raise Unavailable if waiting may help, and any other HubError if it will not."""
    if connection.vendor == "postgresql":
        _ask_postgres(connection.get_connection_params() | {"connect_timeout": SECONDS})
    try:
        if secret.differs():
            raise HubError(secret.DIFFERS)
    except DatabaseError as error:
        kind = HubError if connection.vendor == "sqlite" else Unavailable
        connection.close()
        raise kind(f"The database cannot be read: {error}") from error


def _ask_postgres(parameters: dict[str, Any]) -> None:
    import psycopg

    plain = {name: str(value) for name, value in parameters.items() if isinstance(value, str | int)}
    is_up = False
    try:
        # An error from connecting has no code, so this is what tells a refusal from silence.
        is_up = psycopg.pq.PGconn.ping(psycopg.conninfo.make_conninfo(**plain).encode()) == psycopg.pq.Ping.OK
        with psycopg.connect(**parameters) as database, database.transaction(force_rollback=True):
            _require_postgis(database)
    except psycopg.Error as error:
        cause = str(error).rpartition("FATAL:")[2].strip().partition("\n")[0]
        is_passing = any(
            each in cause for each in ("too many", "slots", "system is", "closed", "terminating")
        )
        if isinstance(error, psycopg.OperationalError) and (is_passing or not is_up):
            raise Unavailable(f"The database at DATABASE_URL does not answer: {cause}") from error
        raise HubError(f"The database at DATABASE_URL refuses: {cause}") from error


def _require_postgis(database: Any) -> None:
    import psycopg

    query = "SELECT installed_version, current_setting('is_superuser') FROM pg_available_extensions"
    if not (found := database.execute(f"{query} WHERE name = 'postgis'").fetchone()):
        raise HubError("The server at DATABASE_URL lacks PostGIS. Install it there.")
    if found == (None, "off"):
        try:
            database.execute("CREATE EXTENSION IF NOT EXISTS postgis")
        except psycopg.errors.InsufficientPrivilege as error:
            raise HubError(
                "The database at DATABASE_URL lacks PostGIS. Have a superuser run: CREATE EXTENSION postgis"
            ) from error


def ask_broker() -> None:
    """The embedded broker is a file that `serve` makes."""
    if not settings.REDIS_URL:
        return
    import redis

    try:
        with redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=SECONDS, socket_timeout=SECONDS
        ) as client:
            client.ping()
    except (redis.AuthenticationError, redis.ResponseError, redis.InvalidResponse) as error:
        raise HubError(f"Redis at REDIS_URL refuses: {error}") from error
    except redis.RedisError as error:
        raise Unavailable(f"Redis at REDIS_URL does not answer: {error}") from error


def ask_store() -> None:
    try:
        storage().check()
        if shared := bucket():
            name = f"{sharing.FOLDER}/check-{secrets.token_hex(8)}"
            shared.write(name, b"")
            shared.delete([name])
    except Unavailable as error:
        raise _store_fault(error.__cause__) from error
    except OSError as error:
        raise HubError(f"The hub's files cannot be reached: {error}") from error


def _store_fault(cause: BaseException | None) -> HubError:
    from botocore import exceptions

    where = f"The bucket {settings.S3_BUCKET} (TRAINATHON_S3_BUCKET)"
    if isinstance(cause, exceptions.NoCredentialsError):
        return HubError(f"{where} needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    if isinstance(cause, exceptions.ClientError):
        if (code := cause.response["Error"]["Code"]) == "NoSuchBucket":
            return HubError(f"{where} does not exist. Create it.")
        if cause.response["ResponseMetadata"]["HTTPStatusCode"] < 500:
            return HubError(
                f"{where} refuses: {code}. Are AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY right?"
            )
    if isinstance(cause, exceptions.SSLError):
        return HubError(f"{where} cannot be reached over TLS: {cause}")
    return Unavailable(f"{where} does not answer: {cause}" if cause else f"{where} does not answer.")


SERVICES: dict[str, Callable[[], None]] = {"database": ask_database, "broker": ask_broker, "store": ask_store}


def check_services(**options: object) -> list[checks.CheckMessage]:
    # A malformed address could send a password to the wrong host.
    if any(each.is_serious() for each in check_variables()):
        return []
    found: list[checks.CheckMessage] = []
    for name, ask in SERVICES.items():
        try:
            ask()
        except HubError as error:
            kind = SILENT if isinstance(error, Unavailable) else REFUSED
            found.append(checks.Error(redacted(str(error)), obj=name, id=kind))
    return found
