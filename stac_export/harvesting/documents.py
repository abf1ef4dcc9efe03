"""The parts of STAC documents that are read here, checked, since a stranger wrote them.

pystac is not used for this: it takes a field's type on trust, and follows links by itself.
"""

import contextlib
import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from hub import licences
from hub.errors import HubError


def plain(text: str, most: int = 2000) -> str:
    """One line, with nothing in it that a terminal would obey or a database refuse."""
    return "".join(each for each in " ".join(text[: most * 2].split()) if each.isprintable())[:most]


Text = Annotated[str, AfterValidator(plain)]
Name = Annotated[str, AfterValidator(lambda text: plain(text, 200))]


class Part(BaseModel):
    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given


class Link(Part):
    rel: str = ""
    href: str = Field("", max_length=8000)
    type: str = ""


class Asset(Part):
    href: str = Field("", max_length=8000)
    type: str = ""
    roles: list[str] = []
    size: int | None = Field(None, alias="file:size")
    checksum: str = Field("", alias="file:checksum")


class Provider(Part):
    name: Text = ""


class Terms(Part):
    license: Name = ""
    stated: list[Name] | None = Field(None, alias="trainathon:licenses", max_length=20)
    providers: list[Provider] = Field([], max_length=200)
    citation: Text = Field("", alias="sci:citation")

    @property
    def licences(self) -> list[str]:
        """Empty if they are unknown. Terms that cannot be read are not taken for open ones."""
        found = []
        for text in filter(None, [self.license] if self.stated is None else self.stated):
            try:
                found += licences.parts(licences.expression(text))
            except HubError:
                found.append(licences.PROPRIETARY)
        return list(dict.fromkeys(found))

    @property
    def credits(self) -> list[str]:
        return [each.name for each in self.providers if each.name]


class LabelClasses(Part):
    name: str = ""


class OutputClass(Part):
    name: str = Field(pattern=r"^[a-z0-9_-]{1,40}$")


class Output(Part):
    classes: list[Any] = Field([], alias="classification:classes")


class Properties(Terms):
    datetime: str = ""
    start_datetime: str = ""
    date_is_assumed: bool = Field(False, alias="trainathon:date_is_assumed")
    split: str = Field("", alias="ml-aoi:split")
    label_type: str = Field("", alias="label:type")
    label_properties: list[str] | str = Field([], alias="label:properties")
    label_classes: list[LabelClasses] | LabelClasses = Field([], alias="label:classes")
    outputs: list[Output] = Field([], alias="mlm:output")
    card: dict[str, Any] | None = Field(None, alias="trainathon:card")
    object_size: float = Field(0, alias="trainathon:object_size", ge=0, allow_inf_nan=False)
    seen: dict[str, Any] | None = Field(None, alias="trainathon:seen")

    @property
    def class_column(self) -> str:
        named = [self.label_properties] if isinstance(self.label_properties, str) else self.label_properties
        classes = self.label_classes if isinstance(self.label_classes, list) else [self.label_classes]
        return next(filter(None, [*(each.name for each in classes), *named]), "")


class Document(Terms):
    """A catalog, a collection, an item, or an API's page of them."""

    type: str = ""
    id: Name = ""
    title: Name = ""
    description: Text = ""
    stac_extensions: list[str] = []
    links: list[Link] = []
    assets: dict[str, Asset] = {}
    extent: dict[str, Any] | None = None
    deprecated: bool = False
    release: Name = Field("", alias="trainathon:release")
    kind: str = Field("", alias="trainathon:kind")
    recipe: str = Field("", alias="trainathon:recipe", max_length=100_000)
    flags: list[Text] = Field([], alias="trainathon:flags", max_length=20)
    geometry: dict[str, Any] | None = None
    properties: Properties = Properties.model_validate({})
    collections: list["Document"] = []
    features: list["Document"] = []
    # Where it was read, which is what its links are relative to. The reader sets it.
    location: str = Field("", validation_alias="\0")

    @property
    def is_collection(self) -> bool:
        return self.type == "Collection" or (not self.type and self.extent is not None)

    @property
    def date(self) -> datetime.date | None:
        stated = self.properties.datetime or self.properties.start_datetime
        with contextlib.suppress(ValueError):
            return None if self.properties.date_is_assumed else datetime.date.fromisoformat(stated[:10])
        return None

    def linked(self, *relations: str) -> list[Link]:
        return [link for link in self.links if link.rel in relations]
