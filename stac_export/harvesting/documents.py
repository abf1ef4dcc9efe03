"""The parts of datasets' STAC documents that are read here."""

from typing import Any

from pydantic import Field

from hub.stac import Asset, Captured, Link, Name, Part, Terms, Text


class LabelClasses(Part):
    name: str = ""


class OutputClass(Part):
    name: str = Field(pattern=r"^[a-z0-9_-]{1,40}$")


class Output(Part):
    classes: list[Any] = Field([], alias="classification:classes")


class Properties(Captured):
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

    def linked(self, *relations: str) -> list[Link]:
        return [link for link in self.links if link.rel in relations]
