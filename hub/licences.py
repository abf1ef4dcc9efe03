"""Licences, by SPDX identifier."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.translation import gettext as _
from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from hub.errors import HubError

LABELS_DEFAULT = "CC-BY-4.0"
OSM = "ODbL-1.0"
OSM_CREDIT = "© OpenStreetMap contributors"
PROPRIETARY = "LicenseRef-proprietary"
PUBLIC_DOMAIN = "CC-PDM-1.0"
NON_COMMERCIAL = "CC-BY-NC-4.0"
LONGEST = 100
COMMON = ["CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-NC-4.0", "CC-BY-NC-SA-4.0", "CC0-1.0", OSM]


def spdx(text: str) -> str:
    """A licence's identifier as SPDX spells it. Blank stays blank, and means unknown."""
    if not text.strip():
        return ""
    if text.strip().casefold() in ("proprietary", "other"):
        return PROPRIETARY
    if "-".join(text.casefold().split()) == "public-domain":
        return PUBLIC_DOMAIN
    try:
        return canonicalize_license_expression("-".join(text.split()))
    except InvalidLicenseExpression:
        raise HubError(
            _(
                "%(text)s is not an SPDX licence identifier. "
                "Use one such as %(one)s or %(other)s, or proprietary."
            )
            % {"text": text, "one": COMMON[0], "other": COMMON[2]}
        ) from None


def parts(licence: str) -> list[str]:
    """A label can have several licences at once, as in `ODbL-1.0 AND CC-BY-NC-4.0`."""
    return [part for part in licence.split(" AND ") if part]


def combined(several: Iterable[str]) -> str:
    """All of these at once. Those that ask for credit at most are left out beside a stricter one."""
    found = list(dict.fromkeys(part for each in several for part in parts(each)))
    strict = [each for each in found if each not in (LABELS_DEFAULT, "CC0-1.0")]
    text = " AND ".join(strict or ([LABELS_DEFAULT] if LABELS_DEFAULT in found else found))
    return text if len(text) <= LONGEST else PROPRIETARY


def of_imagery(several: Iterable[str]) -> str:
    """A layer has one licence. Terms that no single one can stand for make it closed."""
    found = parts(combined(several))
    return PROPRIETARY if len(found) > 1 else "".join(found)


def carried(imagery_licence: str) -> str:
    """The non-commercial licence that whatever is made from this imagery takes, if any."""
    if "-NC-" not in imagery_licence:
        return ""
    return imagery_licence if "-SA-" in imagery_licence else NON_COMMERCIAL


def inherited(ancestry: Sequence[dict[str, Any]]) -> set[str]:
    """The terms that a model keeps from the places where it learned."""
    earlier = {part for source in ancestry for each in source["licences"] for part in parts(each)}
    # An imported model's own licences all bind whatever starts from it.
    binding = {licence for source in ancestry for licence in source.get("binding", ())}
    return {*map(carried, earlier), *(earlier & {OSM}), *binding} - {""}


def expression(text: str) -> str:
    """As `spdx`, for one licence or several joined by AND."""
    return combined(map(spdx, parts(text)))


def licence_of_file(properties: list[dict[str, object]], stated: str = "") -> str:
    """The licence of a file's shapes. Those with OpenStreetMap's identifiers have its licence."""
    from_osm = any(key in row for row in properties for key in ("osm_id", "osm_way_id", "@id"))
    return spdx(stated) or (OSM if from_osm else LABELS_DEFAULT)
