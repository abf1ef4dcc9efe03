"""Adding, refreshing and removing sources."""

import itertools
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.fetching import Refused, origin_of
from hub.progress import Progress, silent
from hub.validation import require_valid, save_valid
from stac_export.harvesting.listing import find_datasets
from stac_export.harvesting.models import Dataset, Source
from stac_export.harvesting.reader import Reader, reading

DESCRIBED = [
    *("title", "description", "licences", "imagery_licences", "credits"),
    *("origin", "shape", "collections", "flags", "state"),
]


def add_source(
    location: str, name: str = "", key: str = "", *, by_operator: bool = False, progress: Progress = silent
) -> Source:
    """It is stored only if it can be read. `by_operator` is for commands alone."""
    source = Source(location=location.strip(), by_operator=by_operator, is_public=False)
    source.key = key.strip()
    if by_operator and source.is_local and "://" not in source.location:
        if source.key or not source.location:
            raise HubError("A folder or an archive needs a path, and takes no key.")
        source.location = str(Path(source.location).expanduser().resolve())
    else:
        _take_url(source)
    alike = Source.objects.filter(location=source.location)
    if twin := next((each for each in alike if each.key == source.key), None):
        raise Conflict(_("That is the source %(name)s already. Refresh it instead.") % {"name": twin})
    source.name, source.refreshed_at = name.strip() or _free_name(source), timezone.now()
    require_valid(source)
    with reading(source, progress, documents_only=True) as reader:
        datasets = _listed(reader)
    with transaction.atomic():
        _store(save_valid(source), datasets)
    return source


def refresh_source(source: Source, progress: Progress = silent) -> None:
    """If the source cannot be read, what it listed before stays, with the reason."""
    try:
        with reading(source, progress, documents_only=True) as reader:
            datasets = _listed(reader)
            vanished = source.datasets.exclude(name__in=[each.name for each in datasets])
            fates = {each: fate(reader, each) for each in vanished}
    except HubError as error:
        source.problem = str(error)
        Source.objects.filter(pk=source.pk).update(problem=source.problem)
        raise
    with transaction.atomic():
        source.problem, source.refreshed_at = "", timezone.now()
        if not Source.objects.filter(pk=source.pk).update(problem="", refreshed_at=source.refreshed_at):
            raise Conflict(_("The source has been removed."))
        _store(source, datasets)
        for dataset, state in fates.items():
            if state == Dataset.State.GONE and not dataset.harvests.exists():
                dataset.delete()
            else:
                note_state(dataset, state)


def remove_source(source: Source) -> None:
    """What was imported from it stays, with its credit."""
    source.delete()


def find_source(name: str) -> Source:
    source = Source.objects.filter(name=name).first()
    if source is None:
        known = ", ".join(Source.objects.values_list("name", flat=True)[:10])
        raise HubError(f"There is no source {name}. " + (f"Try {known}." if known else "Add one first."))
    return source


def find_dataset(source: Source, name: str) -> Dataset:
    dataset = source.datasets.filter(name=name).first()
    if dataset is None:
        known = ", ".join(source.datasets.values_list("name", flat=True)[:10]) or "none"
        raise HubError(f"{source} lists no dataset {name}. It has: {known}.")
    return dataset


def note_state(dataset: Dataset, state: str) -> None:
    dataset.state = state
    Dataset.objects.filter(pk=dataset.pk).update(state=state, flags=dataset.flags)
    dataset.harvests.update(state=state, flags=dataset.flags)


def fate(reader: Reader, dataset: Dataset) -> str:
    """Of one that is not there any more. A hub says so if it has withdrawn a release."""
    place = next(iter(dataset.collections.values()))[0]
    is_withdrawn = dataset.state == Dataset.State.WITHDRAWN or reader.is_gone(place)
    return Dataset.State.WITHDRAWN if is_withdrawn else Dataset.State.GONE


def _take_url(source: Source) -> None:
    """A key that was pasted as part of the address is kept as a key, so that it is never shown."""
    origin_of(source.location)
    parts = urlsplit(source.location)
    if "@" in parts.netloc:
        raise HubError(_("Leave the name and password out of the address. A hub's key has its own field."))
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    if "key" in dict(pairs):
        source.key = source.key or dict(pairs)["key"]
        parts = parts._replace(query=urlencode([pair for pair in pairs if pair[0] != "key"]))
    if not re.fullmatch(r"[!-~]{0,500}", source.key):
        raise HubError(_("The key has spaces or odd characters in it. Copy it again."))
    source.location = parts._replace(fragment="").geturl()
    source.is_public = not (source.key or parts.query)


def _free_name(source: Source) -> str:
    path = Path(source.location)
    folder = path.parent if path.suffix == ".json" else path
    text = folder.name.partition(".")[0] if source.is_local else str(origin_of(source.location))
    stem = slugify(re.sub(r"[.:]", " ", text))[:44] or "source"
    options = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in options if not Source.objects.filter(name=name).exists())


def _listed(reader: Reader) -> list[Dataset]:
    try:
        return find_datasets(reader)
    except Refused as error:
        if error.answer in (401, 403):
            raise HubError(f"{error} " + _("It needs a key, or does not know this one.")) from None
        raise


def _store(source: Source, datasets: list[Dataset]) -> None:
    for each in datasets:
        fields = {name: getattr(each, name) for name in DESCRIBED}
        dataset, is_new = source.datasets.update_or_create(name=each.name, defaults=fields)
        if not is_new:
            note_state(dataset, Dataset.State.LISTED)
