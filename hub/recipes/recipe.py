"""A recipe says what a project maps and how. It is a small TOML file."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from django.utils.translation import gettext_lazy
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from hub.errors import HubError
from hub.files import require_file

SHIPPED = Path(__file__).parent


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class LabelClass(Strict):
    name: str = Field(pattern=r"^[a-z0-9_-]{1,40}$")
    title: str
    colour: str = Field(pattern=r"^#[0-9a-fA-F]{6}$")


class Attribute(Strict):
    """A tag or column that footprints and labels keep. If it has values, mappers may choose one."""

    name: str = Field(min_length=1, max_length=60)
    title: str = ""
    values: dict[str, str] = Field({}, max_length=20, description="Each value, with its title.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given


class Recipe(Strict):
    title: str
    shape: Literal["outline", "line", "grade"]
    learner: Literal["pixel"] | None = Field(None, description="With none, people do all the work.")
    metric: Literal["f1"] | None = None
    thing: str
    things: str
    instructions: str
    classes: tuple[LabelClass, ...] = Field(
        min_length=1, max_length=9, description="The first is the default."
    )
    attributes: tuple[Attribute, ...] = ()
    osm_key: str = Field("", description="OSM areas or ways with this tag are the recipe's footprints.")
    cells: Literal[2, 4, 8, 16] | None = Field(
        None, description="Grade a grid of this many a side in a task."
    )
    task_metres: float = Field(ge=10, le=100_000, description="Tasks are the map tiles nearest this width.")
    reach_metres: float = Field(
        0, ge=0, le=1000, description="How far an object may reach into the next task."
    )
    coarsest_metres: float = Field(gt=0, description="Imagery with larger pixels is refused.")

    @field_validator("classes")
    @classmethod
    def _distinct(cls, classes: tuple[LabelClass, ...]) -> tuple[LabelClass, ...]:
        if len({each.name for each in classes}) < len(classes):
            raise ValueError("two classes have the same name")
        return classes

    @model_validator(mode="after")
    def _fits_its_shape(self) -> Self:
        if self.learner and self.shape != "outline":
            raise ValueError("only the shape outline has a learner")
        if self.cells and self.shape != "grade":
            raise ValueError("only the shape grade has cells")
        if self.shape == "grade" and len(self.classes) < 2:
            raise ValueError("grading needs at least two classes")
        return self

    @property
    def class_names(self) -> list[str]:
        return [each.name for each in self.classes]

    def attributes_in(self, tags: Mapping[str, object]) -> dict[str, object]:
        return {each.name: tags[each.name] for each in self.attributes if each.name in tags}

    def class_named(self, text: object) -> str | None:
        """The class that a file's value stands for: the default if it is blank, None if it is unknown."""
        wanted = "" if text is None else str(text).strip().casefold()
        matches = (each.name for each in self.classes if wanted in ("", each.name, each.title.casefold()))
        return next(matches, None)


@functools.lru_cache(maxsize=64)
def parse_recipe(source: str) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(source))
    except tomllib.TOMLDecodeError as error:
        raise HubError(f"The recipe is not valid TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        where, what = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise HubError(f"In the recipe, {f'{where}: ' if where else ''}{what}.") from error


@functools.cache
def shipped_sources() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(SHIPPED.glob("*.toml"))}


def shipped_choices() -> list[tuple[str, Any]]:
    """The titles are lazy, since the API's serializer asks for them once, for readers of every language."""
    return [(name, gettext_lazy(parse_recipe(source).title)) for name, source in shipped_sources().items()]


def recipe_source(name: str) -> str:
    """The text of a shipped recipe, or of a .toml file."""
    if name in shipped_sources():
        return shipped_sources()[name]
    if not name.lower().endswith(".toml"):
        raise HubError(
            f"There is no recipe named {name}. Use {', '.join(shipped_sources())} or a .toml file."
        )
    require_file(Path(name))
    try:
        return Path(name).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HubError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from error
