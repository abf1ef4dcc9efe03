"""The environment variables that a hub reads, and the form of each. Settings use this, so it needs none."""

import contextlib
import os
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from hub.errors import HubError


class Form(NamedTuple):
    fits: Callable[[str], object]
    wanted: str


def _like(pattern: str, wanted: str) -> Form:
    return Form(re.compile(pattern, re.DOTALL).fullmatch, wanted)


def _address(fits: Callable[[SplitResult], object], wanted: str) -> Form:
    def is_address(text: str) -> object:
        with contextlib.suppress(ValueError):
            parts = urlsplit(text)
            return parts.port != 0 and not re.search(r"[\s#]", text) and fits(parts)
        return False

    return Form(is_address, wanted)


def _is_postgres(url: SplitResult) -> bool:
    names_one = re.fullmatch(r"/[^/@]+", url.path)
    return url.scheme in ("postgres", "postgresql", "postgis", "pgsql") and bool(names_one)


def _is_redis(url: SplitResult) -> bool:
    return url.scheme in ("redis", "rediss") and bool(url.hostname and re.fullmatch(r"/?\d*", url.path))


ESCAPED = ", with any punctuation in the password percent-encoded"
ANY = Form(bool, "")
WEB = _address(lambda url: url.scheme in ("http", "https") and url.hostname, "an http:// or https:// address")
WEB_OR_NONE = Form(lambda text: text == "none" or WEB.fits(text), f"{WEB.wanted}, or none")
FORMS = {
    "DATABASE_URL": _address(_is_postgres, f"like postgres://USER:PASSWORD@HOST/NAME{ESCAPED}"),
    "REDIS_URL": _address(_is_redis, f"like redis://:PASSWORD@HOST:6379/0{ESCAPED}"),
    "TRAINATHON_ALLOWED_HOSTS": _like(r"([\w.*, -]|\[[\da-fA-F:]+\])+", "host names with no scheme or port"),
    "TRAINATHON_ALLOWED_SOURCES": _like(r"[\w.:,\[\] -]+", "hosts, each as host or host:port"),
    "TRAINATHON_CACHE_GB": _like(r"\s*\d+(\.\d+)?\s*", "a number of gigabytes, such as 8 or 0.5"),
    "TRAINATHON_DATA_DIR": ANY,
    "TRAINATHON_ENCODER": ANY,
    "TRAINATHON_IMAGERY_CATALOG": WEB_OR_NONE,
    # Not the hub's, but researchers' scripts are told to keep their API key in it.
    "TRAINATHON_KEY": ANY,
    # The supervisor's word to the web server.
    "TRAINATHON_LISTENING": ANY,
    "TRAINATHON_LOG_FORMAT": _like("json|plain", "json or plain"),
    "TRAINATHON_LOG_LEVEL": _like("(?i)info|warning|error", "info, warning or error"),
    "TRAINATHON_METRICS_TOKEN": _like(r"[!-~]{20,}", "at least 20 characters, with no spaces"),
    "TRAINATHON_OSM_CLIENT_ID": ANY,
    "TRAINATHON_OSM_SECRET": ANY,
    "TRAINATHON_OSM_URL": WEB,
    "TRAINATHON_OVERPASS": WEB_OR_NONE,
    "TRAINATHON_S3_BUCKET": _like(r"[\w.-]{3,255}", "a bucket's name alone, with no s3:// or folder"),
    "TRAINATHON_S3_ENDPOINT": WEB,
    "TRAINATHON_SECRET_KEY": Form(
        lambda text: len(text) >= 50 and len(set(text)) >= 5,
        "at least 50 random characters, as from: openssl rand -hex 32",
    ),
    "TRAINATHON_TRACER": ANY,
    # The settings work out its host, and say if they cannot.
    "TRAINATHON_URL": ANY,
}


def fault_in(name: str) -> str:
    """It never quotes the value, which may hold a password."""
    text = os.environ.get(name)
    return f"{name} must be {FORMS[name].wanted}." if text and not FORMS[name].fits(text) else ""


def well_formed(name: str) -> str:
    """For a variable without which the settings cannot even be read."""
    if fault := fault_in(name):
        raise HubError(fault)
    return os.environ.get(name, "")
