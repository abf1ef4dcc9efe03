"""Joining by a key: a footprint's source id, or one of its identifiers, attributes or columns."""

import re
from collections.abc import Callable, Collection, Iterable

from hub.attachments.kinds.found import some
from hub.attachments.models import Attachment
from hub.tables import plain_name

SOURCE_ID = "source_id"
# Enough footprints to show what they have.
SHOWN_FROM = 200

Keys = dict[int, str]


def key_text(value: object) -> str:
    """A key is the same whatever its case, and whether a spreadsheet took it for a number or not."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", " ".join(str(value).split()).casefold())


def keys_named(attachment: Attachment, field: str) -> Keys:
    """By footprint. What the attachment itself gave them does not count."""
    project, wanted = attachment.project, plain_name(field)
    footprints = project.footprints
    own = {
        plain_name(project.group_column): "group",
        plain_name(project.id_column): SOURCE_ID,
        SOURCE_ID: SOURCE_ID,
    }
    if wanted in own:
        return {key: key_text(name) for key, name in footprints.values_list("pk", own[wanted]).iterator()}
    found: Keys = {}
    fits: dict[str, bool] = dict.fromkeys(attachment.columns, False)
    for key, *holders in footprints.values_list("pk", "columns", "attributes", "identifiers").iterator():
        for held in holders:
            for name in held.keys() - fits.keys():
                fits[name] = plain_name(name) == wanted
            for name in filter(fits.get, held):
                found[key] = key_text(held[name])
    return found


def on_offer(attachment: Attachment) -> str:
    """What footprints can be joined by, with an example of each."""
    examples: dict[str, object] = {}
    rows = attachment.project.footprints.values_list(SOURCE_ID, "identifiers", "attributes", "columns")
    for source_id, *holders in rows.order_by("pk")[:SHOWN_FROM]:
        for name, value in (pair for held in ({SOURCE_ID: source_id}, *holders) for pair in held.items()):
            examples.setdefault(name, value)
    return (
        some(f"{name} ({value})" for name, value in examples.items() if name not in attachment.columns)
        or "nothing yet"
    )


def best_pairing(options: Iterable[Keys], given: Collection[str]) -> Keys:
    """For each footprint that has one, its key among those given, by the option that finds the most."""
    pairings = [_paired(keys, given, spelling) for keys in options for spelling in (str, _bare)]
    return max(pairings, key=len, default={})


def _bare(key: str) -> str:
    """Spreadsheets drop leading zeros, and exports of OpenStreetMap write way/12 as 12 or w12."""
    return re.sub(r"^(?:way/|relation/|w|r)?0*(?=\d+$)", "", key)


def _paired(keys: Keys, given: Collection[str], spelling: Callable[[str], str]) -> Keys:
    theirs, ours = _unambiguous(given, spelling), _unambiguous(set(keys.values()), spelling)
    same = {ours[spelt]: key for spelt, key in theirs.items() if spelt in ours}
    return {footprint: same[key] for footprint, key in keys.items() if key in same}


def _unambiguous(keys: Iterable[str], spelling: Callable[[str], str]) -> dict[str, str]:
    alike: dict[str, list[str]] = {}
    for key in keys:
        alike.setdefault(spelling(key), []).append(key)
    return {spelt: each[0] for spelt, each in alike.items() if len(each) == 1}
