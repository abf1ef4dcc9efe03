"""From whatever someone names as imagery to rasters on this machine, with what is known of them."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urljoin, urlsplit

import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.fetching import Fetcher, origin_of
from hub.files import require_file
from hub.imagery.items import LARGEST_DOCUMENT, Collections, Item, parsed, pictures_in, web_address
from hub.imagery.rasters import parse_crs
from hub.imagery.remote import RemoteFile, name_in
from hub.imagery.scenes import Gathering, gathering
from hub.imagery.tile_servers import Template, copy_tiles, is_template
from hub.progress import Progress, stage
from hub.recipes.recipe import Recipe

ITEM_SUFFIXES = (".json", ".geojson")
MOST_URLS = 500


@dataclass(frozen=True)
class Source:
    files: Sequence[Path] = ()
    urls: Sequence[str] = ()
    area: shapely.Geometry | None = None
    """Of remote imagery, only this is copied."""
    crs: str = ""
    is_operators: bool = False
    """Whoever runs the hub typed it, so its addresses may be private."""
    are_scenes: bool = False
    """Each file is known to be one whole raster."""

    @classmethod
    def typed(cls, texts: Sequence[str], area: shapely.Geometry | None = None, crs: str = "") -> Self:
        """Paths and addresses from the operator's command."""
        if not all(text.strip() for text in texts):
            raise HubError("The imagery's path is blank.")
        urls = [text for text in texts if "://" in text]
        return cls([Path(text) for text in texts if text not in urls], urls, area, crs, is_operators=True)

    @property
    def item_files(self) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in ITEM_SUFFIXES and not self.are_scenes]

    @property
    def raster_files(self) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() not in ITEM_SUFFIXES]

    def check(self, has_area: bool = False) -> None:
        """Refuse what can be seen to be wrong without fetching or reading anything."""
        if not (self.files or self.urls):
            raise HubError(_("Choose the imagery's files, or give its address."))
        if len(self.urls) > MOST_URLS:
            raise HubError(_("Import at most %(most)s addresses at a time.") % {"most": MOST_URLS})
        for url in self.urls:
            origin_of(_an_address(url))
        if not (has_area or self.area) and any(map(is_template, self.urls)):
            raise HubError(_("A tile address does not say where it has imagery. Give the area with it."))
        if self.crs:
            parse_crs(self.crs)


@contextlib.contextmanager
def gathered(source: Source, recipe: Recipe, progress: Progress) -> Iterator[Gathering]:
    source.check()
    with gathering(source.crs) as found:
        if source.are_scenes:
            found.paths = list(source.files)
        else:
            found.add_files(source.raster_files, progress)
        for path in source.item_files:
            with Fetcher() as fetcher:
                _Copier(found, fetcher, source.area, progress).item(
                    read_item(path), path.name, "", path.resolve().parent
                )
        for index, url in enumerate(map(str.strip, source.urls)):
            span = stage(progress, index / len(source.urls), (index + 1) / len(source.urls))
            with Fetcher(typed=_an_address(url) if source.is_operators else "") as fetcher:
                if is_template(url):
                    stem = found.new_path("tiles")
                    paths, note = copy_tiles(fetcher, Template.parse(url), source.area, recipe, stem, span)
                    found.paths += paths
                    found.notes.append(note)
                else:
                    _Copier(found, fetcher, source.area, span).address(web_address(url))
        yield found


def read_item(path: Path) -> Item:
    require_file(path)
    with path.open("rb") as file:
        return _checked(file.read(LARGEST_DOCUMENT), path.name)


def _checked(body: bytes, name: str) -> Item:
    item = parsed(Item, body, name)
    if not pictures_in(item.assets):
        text = _("%(file)s is not a STAC item with a GeoTIFF or JPEG 2000 picture. Give the imagery itself.")
        raise HubError(text % {"file": name})
    return item


def _an_address(url: str) -> str:
    return Template.parse(url.strip()).url(0, 0, 0) if is_template(url) else web_address(url.strip())


@dataclass
class _Copier:
    found: Gathering
    fetcher: Fetcher
    area: shapely.Geometry | None
    progress: Progress

    def address(self, url: str) -> None:
        remote = RemoteFile(self.fetcher, url)
        if remote.head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            body, base = self.fetcher.read(url, LARGEST_DOCUMENT)
            self.item(_checked(body, remote.name), remote.name, base)
        else:
            self.found.add_files(self._copy(remote), self.progress)

    def item(self, item: Item, name: str, base: str, folder: Path | None = None) -> None:
        copies = {}
        for key, asset in pictures_in(item.assets).items():
            href = urljoin(base, web_address(asset.href))
            is_beside = folder is not None and not urlsplit(href).scheme
            copies[key] = (
                [_inside(folder, href)]
                if folder and is_beside
                else self._copy(RemoteFile(self.fetcher, href))
            )
        if len({len(each) for each in copies.values()}) > 1:
            raise HubError(_("The bands of %(file)s do not line up. Import them as files.") % {"file": name})
        for paths in zip(*copies.values(), strict=True):
            self.found.add_bands(dict(zip(copies, paths, strict=True)), self.progress)
        licence, credit = Collections(self.fetcher).terms_of(item, base)
        self.found.licences += [licence] * len(copies[key])
        self.found.credits.append(credit)
        self.found.dates += filter(None, [item.properties.day])

    def _copy(self, remote: RemoteFile) -> list[Path]:
        return remote.copy(self.found.new_path(remote.name), self.area, self.progress)


def _inside(folder: Path, href: str) -> Path:
    path = (folder / unquote(href)).resolve()
    if not path.is_relative_to(folder) or not path.is_file():
        text = _("The item's picture, %(file)s, is not in the item's own folder. Import the picture itself.")
        raise HubError(text % {"file": name_in(href)})
    return path
