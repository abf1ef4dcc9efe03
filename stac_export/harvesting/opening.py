"""Opening a listed dataset to import it. What its source says now counts, not what it said then."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.fetching import Refused
from hub.progress import Progress
from stac_export.harvesting.documents import Document
from stac_export.harvesting.listing import credits_of, flags_of
from stac_export.harvesting.models import Dataset, Harvest
from stac_export.harvesting.reader import Reader, reading
from stac_export.harvesting.sources import fate, note_state


@dataclass(frozen=True)
class Opened:
    dataset: Dataset
    reader: Reader
    main: list[Document]
    """The collections of the kind that is being imported."""

    def collections(self, kind: str) -> list[Document]:
        return [self.reader.document(place) for place in self.dataset.collections.get(kind, ())]

    @property
    def credits(self) -> list[str]:
        """A dataset that names nobody is itself the credit."""
        found = [credit for each in self.main for credit in credits_of(each)]
        return list(dict.fromkeys(found)) or [self.dataset.title]

    def record(self, **fields: Any) -> Harvest:
        listed = Dataset.objects.filter(pk=self.dataset.pk).first()
        facts = {"name": self.dataset.name, "credits": self.credits, "flags": self.dataset.flags}
        return Harvest.objects.create(dataset=listed, **facts, **fields)

    def report(self) -> list[str]:
        return [*self.reader.report(), *(f"Its source warns: {flag}" for flag in self.dataset.flags)]


def require_offer(dataset: Dataset, kind: str) -> None:
    if dataset.state != Dataset.State.LISTED:
        raise _no_longer(dataset)
    if kind not in dataset.collections:
        texts = {
            "labels": _("%(dataset)s has no labels. Totals and a model's predictions are not labels."),
            "source": _("%(dataset)s has no imagery. Import its labels into a project that has some."),
            "model": _("%(dataset)s has no model."),
        }
        raise Conflict(texts[kind] % {"dataset": dataset})


@contextlib.contextmanager
def opened(dataset: Dataset, kind: str, progress: Progress) -> Iterator[Opened]:
    require_offer(dataset, kind)
    progress(0, f"Reading {dataset}")
    with reading(dataset.source, progress) as reader:
        try:
            main = [reader.document(place) for place in dataset.collections[kind]]
        except Refused as error:
            if error.answer not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                raise
            note_state(dataset, fate(reader, dataset))
            raise _no_longer(dataset) from None
        if any(each.kind not in ("", kind) or each.release not in ("", dataset.name) for each in main):
            raise Conflict(f"{dataset} has changed at its source. Refresh the source.")
        dataset.flags = list(dict.fromkeys(flag for each in main for flag in flags_of(each)))
        note_state(dataset, Dataset.State.LISTED)
        yield Opened(dataset, reader, main)


def _no_longer(dataset: Dataset) -> Conflict:
    if dataset.state == Dataset.State.WITHDRAWN:
        return Conflict(_("%(dataset)s has been withdrawn by its source.") % {"dataset": dataset})
    return Conflict(_("%(dataset)s is no longer listed by its source.") % {"dataset": dataset})
