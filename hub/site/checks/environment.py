"""Variables that are malformed, misspelt, or missing beside others."""

import difflib
import os
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core import checks

from hub.site.variables import FORMS, fault_in

PREFIX = "TRAINATHON_"
NEEDS = [
    ("TRAINATHON_OSM_CLIENT_ID", "TRAINATHON_OSM_SECRET"),
    ("TRAINATHON_OSM_SECRET", "TRAINATHON_OSM_CLIENT_ID"),
    ("TRAINATHON_S3_ENDPOINT", "TRAINATHON_S3_BUCKET"),
]
KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


def check_variables(**options: object) -> list[checks.CheckMessage]:
    malformed = [checks.Error(fault, id="trainathon.E001") for name in FORMS if (fault := fault_in(name))]
    return [*malformed, *_missing(), *_unknown(), *_absent_weights()]


def _missing() -> Iterator[checks.CheckMessage]:
    for name, needed in NEEDS + ([KEYS, KEYS[::-1]] if os.environ.get("TRAINATHON_S3_BUCKET") else []):
        if os.environ.get(name) and not os.environ.get(needed):
            yield checks.Error(f"{name} is set, and needs {needed} too.", id="trainathon.E002")


def _unknown() -> Iterator[checks.CheckMessage]:
    """Only one that is near a real name is an error, since Kubernetes makes up others from a service's."""
    known = {name.removeprefix(PREFIX): name for name in FORMS}
    for name in sorted(each for each in os.environ if each.startswith(PREFIX) and each not in FORMS):
        if near := difflib.get_close_matches(name.removeprefix(PREFIX).upper(), known, 1, cutoff=0.75):
            yield checks.Error(f"{name} is unknown. Did you mean {known[near[0]]}?", id="trainathon.E003")
        else:
            yield checks.Warning(f"{name} is unknown, and has no effect.", id="trainathon.W001")


def _absent_weights() -> Iterator[checks.CheckMessage]:
    for name in ("TRAINATHON_ENCODER", "TRAINATHON_TRACER"):
        given = os.environ.get(name, "")
        if given.startswith(("/", ".")) and not Path(given).exists():
            yield checks.Warning(f"{name} is {given}, and there is no such folder.", id="trainathon.W002")


def check_public_address(**options: object) -> list[checks.CheckMessage]:
    if settings.BEHIND_TLS:
        return []
    advice = "Set TRAINATHON_URL to the hub's https:// address. That turns on secure cookies and HSTS."
    return [checks.Warning(advice, id="trainathon.W003")]
