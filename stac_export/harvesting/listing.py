"""Finding a source's collections, and grouping them into datasets."""

import contextlib
import itertools
import re
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.recipes.recipe import parse_recipe
from hub.stac import plain
from stac_export.harvesting.documents import Document
from stac_export.harvesting.models import Dataset
from stac_export.harvesting.reader import Reader, named

MOST_COLLECTIONS = 5000
MOST_SECONDS = 60
# A collection that does not say what it holds is judged by this many items.
SAMPLED_ITEMS = 3
KINDS = ("source", "before", "labels", "model", "predictions", "totals")
# As in ref_crops_labels, sn2_train_source and ref_crops_source_sentinel_2.
MLHUB_NAME = re.compile(
    r"(?P<dataset>.+?)(?:_(?P<split>train|test|val|validation))?_(?P<kind>labels|source(?!.*_labels$))(?:_.+)?"
)

Grouped = dict[str, list[Document]]


def find_datasets(reader: Reader) -> list[Dataset]:
    """Unsaved."""
    deadline = time.monotonic() + MOST_SECONDS
    groups: dict[str, Grouped] = defaultdict(lambda: defaultdict(list))
    seen = set()
    for count, document in enumerate(_documents(reader)):
        if count >= MOST_COLLECTIONS or time.monotonic() > deadline:
            raise HubError(
                _("The catalog is too large or too slow to list. Give the address of a part of it.")
            )
        if document.is_collection and document.id and document.id not in seen:
            seen.add(document.id)
            for name, kind in _roles(reader, document):
                groups[name][kind].append(document)
    return [_dataset(name, kinds) for name, kinds in groups.items()]


def flags_of(collection: Document) -> list[str]:
    return [*collection.flags, *["Its publisher has marked it as deprecated."] * collection.deprecated]


def credits_of(collection: Document) -> list[str]:
    return list(dict.fromkeys(filter(None, [collection.citation, *collection.credits])))


def _documents(reader: Reader) -> Iterator[Document]:
    """Each has as its location a place where it can be read again."""
    entrances = reader.entrances()
    waiting, seen = deque(entrances), set(entrances)
    while waiting:
        place = waiting.popleft()
        document = reader.document(place)
        if not document.id or document.type not in ("", "Catalog", "Collection"):
            text = _("%(file)s is not a STAC document. Give a hub's /stac/, or a catalog.json.")
            raise HubError(text % {"file": named(place)})
        if document.linked("data") and not document.is_collection:
            yield from _from_api(reader, reader.place(document, document.linked("data")[0].href))
            continue
        yield document
        # What lies below a release's collection, or an MLHub one, is only its items.
        if not (document.is_collection and (document.release or MLHUB_NAME.fullmatch(document.id))):
            children = [reader.place(document, link.href) for link in document.linked("child")]
            waiting += [each for each in dict.fromkeys(children) if each not in seen]
            seen.update(children)


def _from_api(reader: Reader, place: str) -> Iterator[Document]:
    for page in reader.pages(place):
        for each in page.collections:
            own = each.linked("self")
            each.location = reader.place(each, own[0].href if own else f"{place.rstrip('/')}/{each.id}")
            yield each


def _roles(reader: Reader, collection: Document) -> list[tuple[str, str]]:
    """Its dataset's name and its kind. Outside MLHub's layout, one collection may be of two kinds."""
    if collection.release:
        kind = collection.kind or collection.id.rpartition("_")[2]
        return [(collection.release, kind if kind in KINDS else "other")]
    if match := MLHUB_NAME.fullmatch(collection.id):
        return [(match["dataset"], match["kind"])]
    has_labels = any(each == "label" or "/label/" in each for each in collection.stac_extensions)
    if not has_labels and not collection.linked("items"):
        with contextlib.suppress(HubError):
            sample = itertools.islice(reader.items(collection), SAMPLED_ITEMS)
            has_labels = any(item.properties.label_type for item in sample)
    return [(collection.id, kind) for kind in (["labels", "source"] if has_labels else ["other"])]


def _dataset(name: str, kinds: Grouped) -> Dataset:
    main = next(kinds[kind] for kind in ("labels", "totals", "model", *kinds) if kind in kinds)
    everything = [*main, *itertools.chain(*kinds.values())]
    imagery = [each for kind in ("source", "before") for each in kinds.get(kind, ())]
    first = main[0]
    return Dataset(
        name=name,
        title=re.sub(r"(?i)(:|\s-)?\s+(train(ing)? |test )?(labels|totals)$", "", first.title) or name,
        description=first.description,
        licences=_once([each.licences for each in main]),
        imagery_licences=_once([each.licences for each in imagery]),
        credits=_once([credits_of(first), *(each.credits for each in everything)])[:20],
        origin=_origin(first),
        shape=_shape(first),
        collections={kind: [each.location for each in found] for kind, found in kinds.items()},
        flags=_once([flags_of(each) for each in everything]),
    )


def _once(groups: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(itertools.chain(*groups)))


def _shape(collection: Document) -> str:
    with contextlib.suppress(HubError, RecursionError):
        return parse_recipe(collection.recipe).shape
    return ""


def _origin(collection: Document) -> str:
    """A page for people if there is one. Never a script, a path on this machine, or a signature."""
    pages = [link.href for link in collection.linked("about", "alternate", "via") if "html" in link.type]
    for href in [*pages, collection.location]:
        with contextlib.suppress(ValueError):
            parts = urlsplit(plain(href))
            if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc:
                return parts._replace(query="").geturl()
    return ""
