"""Reading a source's documents and files, wherever it is, within limits.

A place is an http(s) URL or, in a local source, a `file:` URL whose root is the source's own folder.
"""

import contextlib
import hashlib
import itertools
import re
import shutil
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

from django.utils.translation import gettext as _
from pydantic import ValidationError

from hub.errors import HubError
from hub.fetching import Fetcher, Refused
from hub.files import require_room, scratch_folder
from hub.progress import Progress
from hub.stac import Asset, plain
from hub.wording import number
from stac_export import layout
from stac_export.harvesting.archives import unpack
from stac_export.harvesting.documents import Document
from stac_export.harvesting.models import Source

DOCUMENT_BYTES = 50_000_000
FILE_BYTES = 2_000_000_000
TOTAL_BYTES = 100_000_000_000
MOST_ITEMS = 100_000
PAGE = 250
LOCAL = "file:///"
GZIP = b"\x1f\x8b"
# By the start of a multihash.
DIGESTS = {"1220": "sha256", "1340": "sha512", "1114": "sha1", "d50110": "md5", "d510": "md5"}


class Reader:
    def __init__(self, source: Source, fetcher: Fetcher, root: Path | None, scratch: Path) -> None:
        self.source, self.scratch = source, scratch
        self._fetcher, self._root = fetcher, root
        self._numbers, self._bytes = itertools.count(), 0
        self.verified = self.unverified = 0

    def entrances(self) -> list[str]:
        """The URL itself, or a folder's outermost catalogs or, failing those, collections."""
        if self._root is None:
            return [self.source.location]
        if Path(self.source.location).suffix == ".json":
            return [LOCAL + quote(Path(self.source.location).name)]
        for name, depth in itertools.product((layout.CATALOG, layout.COLLECTION), range(3)):
            if found := sorted(self._root.glob("*/" * depth + name)):
                return [LOCAL + quote(each.relative_to(self._root).as_posix()) for each in found]
        raise HubError(
            _("%(file)s holds no catalog.json or collection.json.") % {"file": self.source.address}
        )

    def place(self, origin: Document, href: str) -> str:
        """Where a link leads. Only a document on the disk can lead to the disk."""
        is_local = origin.location.startswith(LOCAL)
        with contextlib.suppress(ValueError):
            if is_local and self._root:
                # A catalog that was published with absolute paths.
                href = re.sub(rf"^(file://)?{re.escape(str(self._root))}/", "/", href)
            target = urljoin(origin.location, href)
            if urlsplit(target).scheme in ("http", "https") or (is_local and target.startswith(LOCAL)):
                return target
        raise HubError(_("%(file)s has a link that is not a web address.") % {"file": named(origin.location)})

    def document(self, place: str) -> Document:
        if place.startswith(LOCAL):
            content = self._local(place, DOCUMENT_BYTES).read_bytes()
        else:
            content, place = self._fetcher.read(place, DOCUMENT_BYTES)
        self._spend(len(content))
        if content.startswith(GZIP):
            raise HubError(_("That is an archive. Download it, and add it with the command source add."))
        try:
            document = Document.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            field = plain(".".join(map(str, error.errors()[0]["loc"])), 80)
            text = (
                _("In %(file)s, %(field)s is not as STAC has it.")
                if field
                else _("%(file)s is not a STAC document. Give a hub's /stac/, or a catalog.json.")
            )
            raise HubError(text % {"file": named(place), "field": field}) from None
        for each in (document, *document.collections, *document.features):
            each.location = place
        return document

    def is_gone(self, place: str) -> bool:
        """Whether its server says that it was taken away on purpose."""
        try:
            self._fetcher.read(place, DOCUMENT_BYTES)
        except HubError as error:
            return isinstance(error, Refused) and error.answer == HTTPStatus.GONE
        return False

    def pages(self, place: str) -> Iterator[Document]:
        seen = set()
        while place not in seen:
            seen.add(place)
            page = self.document(place)
            yield page
            if not (page.linked("next") and (page.features or page.collections)):
                return
            place = self.place(page, page.linked("next")[0].href)
        raise HubError(_("The pages of %(file)s go round in a circle.") % {"file": named(place)})

    def items(self, collection: Document) -> Iterator[Document]:
        for count, item in enumerate(self._items(collection)):
            if count >= MOST_ITEMS:
                raise HubError(f"{collection.id} has more than {MOST_ITEMS:,} items.")
            yield item

    def _items(self, collection: Document) -> Iterator[Document]:
        if links := collection.linked("items"):
            place = self.place(collection, links[0].href)
            for page in self.pages(place if "?" in place else f"{place}?limit={PAGE}"):
                yield from page.features
            return
        waiting, seen = [collection], {collection.location}
        while waiting:
            parent = waiting.pop()
            for link in parent.linked("item", "child"):
                if (place := self.place(parent, link.href)) in seen:
                    continue
                if len(seen) > 2 * MOST_ITEMS:
                    raise HubError(f"{collection.id} has more than {MOST_ITEMS:,} items.")
                seen.add(place)
                document = self.document(place)
                if link.rel == "item":
                    yield document
                elif not document.is_collection:
                    waiting.append(document)

    def file(self, origin: Document, asset: Asset, most_bytes: int = FILE_BYTES) -> Path:
        """A checked copy, alone in its folder, so that GDAL finds no sidecar to obey."""
        place = self.place(origin, asset.href)
        target = self.scratch / str(next(self._numbers)) / named(place)
        target.parent.mkdir()
        if place.startswith(LOCAL):
            path = self._local(place, most_bytes)
            require_room(self.scratch, path.stat().st_size)
            shutil.copyfile(path, target)
        else:
            self._fetcher.download(place, target, most_bytes)
        self._spend(target.stat().st_size)
        self._verify(target, asset, origin)
        return target

    def report(self) -> list[str]:
        total = self.verified + self.unverified
        if not self.unverified:
            return [f"Every file matched its checksum ({total:,} in all)."]
        return [f"Files that could not be checked, for want of a checksum: {self.unverified:,} of {total:,}."]

    def _verify(self, path: Path, asset: Asset, origin: Document) -> None:
        stated = asset.checksum.lower()
        prefix = next((each for each in DIGESTS if stated.startswith(each)), "")
        is_intact = asset.size in (None, path.stat().st_size)
        if prefix:
            with path.open("rb") as file:
                is_intact &= prefix + hashlib.file_digest(file, DIGESTS[prefix]).hexdigest() == stated
        if not is_intact:
            raise HubError(
                f"{path.name} of {origin.id} does not match its checksum or size, so nothing was imported. "
                "It was damaged or changed after it was published."
            )
        self.verified += bool(prefix)
        self.unverified += not prefix

    def _local(self, place: str, most_bytes: int) -> Path:
        with contextlib.suppress(ValueError, OSError, RuntimeError):
            path = ((self._root or Path()) / unquote(urlsplit(place).path).lstrip("/")).resolve()
            if self._root and path.is_relative_to(self._root) and path.is_file():
                if path.stat().st_size > most_bytes:
                    text = _("%(file)s is larger than the limit of %(size)s MB.")
                    raise HubError(text % {"file": named(place), "size": number(most_bytes / 1e6)})
                return path
        raise HubError(_("%(file)s is missing from the catalog's folder.") % {"file": named(place)})

    def _spend(self, size: int) -> None:
        self._bytes += size
        if self._bytes > TOTAL_BYTES:
            raise HubError(f"The dataset is larger than the limit of {TOTAL_BYTES / 1e9:,.0f} GB.")


def named(place: str) -> str:
    """The last part of a place, which is safe both as a file's name and in a message."""
    last = unquote(urlsplit(place).path).rstrip("/").rpartition("/")[2]
    return re.sub(r"[^A-Za-z0-9._-]", "_", last)[-100:].strip(".") or "index"


@contextlib.contextmanager
def reading(source: Source, progress: Progress, documents_only: bool = False) -> Iterator[Reader]:
    typed = source.location if source.by_operator and not source.is_local else ""
    with scratch_folder() as scratch, Fetcher(typed, source.key, source.location) as fetcher:
        root = _root_of(source, scratch, progress, documents_only) if source.is_local else None
        yield Reader(source, fetcher, root, scratch)


def _root_of(source: Source, scratch: Path, progress: Progress, documents_only: bool) -> Path:
    path = Path(source.location)
    if not source.by_operator or not path.exists():
        raise HubError(_("There is no folder or file at %(path)s.") % {"path": path})
    if path.is_dir() or path.suffix == ".json":
        return (path if path.is_dir() else path.parent).resolve()
    (folder := scratch / "unpacked").mkdir()
    unpack(path, folder, TOTAL_BYTES, progress, ".json" if documents_only else "")
    return folder.resolve()
