"""STAC items of imagery: which assets hold the picture, and on what terms."""

import contextlib
import re
from typing import Any, TypeVar
from urllib.parse import urljoin

from django.utils.translation import gettext as _
from pydantic import Field, ValidationError

from hub import licences
from hub.errors import HubError
from hub.fetching import Fetcher, Refused
from hub.stac import Asset, Captured, Link, Name, Part, Terms

Document = TypeVar("Document", bound=Part)
LARGEST_DOCUMENT = 30_000_000
WHOLE_PICTURES = ("image", "visual", "rgb", "ps-rgb")
# Assets of one band each that make a picture together, with any that a model may learn from besides.
BAND_SETS = [
    (("red", "green", "blue"), ("nir",)),
    (("b04", "b03", "b02"), ("b08",)),
    (("vv", "vh"), ()),
    (("hh", "hv"), ()),
]
NO_PICTURES = {"thumbnail", "overview", "metadata", "data-mask", "cloud", "dem", "elevation"}


class ItemProperties(Captured):
    title: Name = ""
    gsd: float | None = None
    producer: Name = Field("", alias="oam:producer_name")


class Item(Part):
    type: str = ""
    id: Name = ""
    collection: Name = ""
    geometry: dict[str, Any] | None = None
    properties: ItemProperties = ItemProperties.model_validate({})
    assets: dict[str, Asset] = {}
    links: list[Link] = []

    def link(self, relation: str, base: str) -> str:
        return next((urljoin(base, each.href) for each in self.links if each.rel == relation), "")


def parsed(kind: type[Document], body: bytes, name: object) -> Document:
    try:
        return kind.model_validate_json(body.decode("utf-8-sig"))
    except (ValidationError, UnicodeError) as error:
        text = _("%(file)s is neither imagery nor a STAC document. Check the address or the file.")
        raise HubError(text % {"file": name}) from error


def pictures_in(assets: dict[str, Asset]) -> dict[str, Asset]:
    """The asset that is the imagery, or one for each of its bands. Empty if that cannot be told."""
    images = {
        key.casefold(): asset
        for key, asset in assets.items()
        if re.search(r"tiff|jp2", asset.type) or re.search(r"\.(tiff?|jp2)(\?|$)", asset.href, re.IGNORECASE)
        if not NO_PICTURES & {key, *asset.roles}
    }
    visual = [key for key, asset in images.items() if "visual" in asset.roles]
    if key := next((key for key in [*WHOLE_PICTURES, *visual] if key in images), None):
        return {key: images[key]}
    for needed, further in BAND_SETS:
        if images.keys() >= set(needed):
            return {key: images[key] for key in (*needed, *further) if key in images}
    return images if len(images) == 1 else {}


def web_address(href: str) -> str:
    """A public bucket's files are also on the web."""
    return re.sub(r"^s3://([\w.-]+)/", r"https://\1.s3.amazonaws.com/", href)


class Collections:
    """An item that states no licence or credit has its collection's."""

    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher = fetcher
        self.known: dict[str, Terms] = {}

    def terms_of(self, item: Item, base: str) -> tuple[str, str]:
        """The licence, blank if it is unknown, and the credit."""
        own = item.properties
        stated, credits = own.licences, [own.producer] if own.producer else own.credits
        if not (stated and credits):
            shared = self._terms_at(item.link("collection", base))
            stated, credits = stated or shared.licences, credits or shared.credits
        return licences.of_imagery(stated), ", ".join(dict.fromkeys(credits))

    def _terms_at(self, url: str) -> Terms:
        if url not in self.known:
            self.known[url] = Terms.model_validate({})
            with contextlib.suppress(Refused):
                if url.startswith("http"):
                    self.known[url] = parsed(Terms, self.fetcher.read(url, LARGEST_DOCUMENT)[0], "collection")
        return self.known[url]
