"""The parts that all STAC documents share, checked, since a stranger wrote them.

pystac is not used for this: it takes a field's type on trust, and follows links by itself.
"""

import contextlib
from datetime import date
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


class Captured(Terms):
    datetime: str = ""
    start_datetime: str = ""
    date_is_assumed: bool = Field(False, alias="trainathon:date_is_assumed")

    @property
    def day(self) -> date | None:
        with contextlib.suppress(ValueError):
            stated = self.datetime or self.start_datetime
            return None if self.date_is_assumed else date.fromisoformat(stated[:10])
        return None
