"""A recipe says what a project maps and how. It is a small TOML file."""

import functools
import io
import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Literal, Self

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from hub.errors import HubError
from hub.files import require_file
from hub.recipes.metrics import Metric
from hub.recipes.topics import Topic

SHIPPED = Path(__file__).parent
LONGEST_TAG = 255
MOST_CLASSES = 9
MOST_BYTES = 100_000
# The first of each is the default.
METRICS = {
    "outline": [Metric.F1],
    "line": [Metric.F1],
    "area": [Metric.IOU],
    "grade": [Metric.ACCURACY, Metric.MACRO_F1, Metric.AUROC],
    "number": [Metric.R2],
}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)


class LabelClass(Strict):
    name: str = Field(pattern=r"^[a-z0-9_-]{1,40}$")
    title: str = Field(min_length=1)
    colour: str = Field(pattern=r"^#[0-9a-fA-F]{6}$")
    severe: bool = Field(False, description="It is among the grades that analysts look for.")
    aliases: tuple[str, ...] = Field((), description="What files and tags may call it.")

    @property
    def spellings(self) -> list[str]:
        return [plain(each) for each in (self.name, self.title, *self.aliases)]

    def answers_to(self, text: str) -> bool:
        return plain(text) in self.spellings


class Number(Strict):
    """What a grade is, if it is a quantity."""

    unit: str = Field("", max_length=20)
    least: float | None = None
    most: float | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.least is not None and self.most is not None and self.least >= self.most:
            raise ValueError(_("the smallest value must be below the largest"))
        return self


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
    title: str = Field(min_length=1)
    topic: Topic = Topic.OTHER
    needs: str = Field("", max_length=200, description="What an organiser must bring.")
    shape: Literal["outline", "line", "area", "grade"]
    learner: Literal["pixel", "object"] | None = Field(None, description="With none, people do all the work.")
    metric: Metric | None = None
    thing: str
    things: str
    instructions: str
    classes: tuple[LabelClass, ...] = Field(
        min_length=1, max_length=MOST_CLASSES, description="The first is the default."
    )
    number: Number | None = None
    column: str = Field(
        "class", min_length=1, max_length=60, description="The column or tag that holds a grade."
    )
    forecast: bool = Field(False, description="The model sees only the earliest imagery.")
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
            raise ValueError(_("two classes have the same name"))
        claims = Counter(text for each in classes for text in set(each.spellings))
        if shared := [text for text, count in claims.items() if count > 1]:
            raise ValueError(_("%(spelling)s stands for two classes") % {"spelling": shared[0]})
        return classes

    @model_validator(mode="after")
    def _fits_its_shape(self) -> Self:
        is_grade = self.shape == "grade"
        if self.learner and self.learner != self.fitting_learner:
            raise ValueError(f"the learner of the shape {self.shape} is {self.fitting_learner}")
        for key in ("cells", "number", "forecast"):
            if getattr(self, key) and not is_grade:
                raise ValueError(f"only the shape grade has {key}")
        if is_grade and (len(self.classes) == 1) != bool(self.number):
            raise ValueError(_("grading needs at least two classes, or a number and one class"))
        if self.headline not in self.metrics:
            raise ValueError(f"its metric must be {' or '.join(self.metrics)}")
        if self.headline == Metric.AUROC and not 0 < sum(self.severe) < len(self.classes):
            raise ValueError(_("the metric auroc needs some classes that are severe, and some that are not"))
        return self

    @property
    def fitting_learner(self) -> str:
        return "object" if self.shape == "grade" else "pixel"

    @property
    def metrics(self) -> list[Metric]:
        return METRICS["number" if self.number else self.shape]

    @property
    def headline(self) -> Metric:
        return self.metric or self.metrics[0]

    @property
    def is_cut(self) -> bool:
        """Lines and areas are cut at the borders between tasks, where an object has one owner."""
        return self.shape in ("line", "area")

    @property
    def learns_outlines(self) -> bool:
        """Only then is there click-to-trace, and are there objects to count."""
        return self.learner is not None and self.shape == "outline"

    @property
    def takes_tags(self) -> bool:
        """Its footprints may bring their grades with them."""
        return self.shape == "grade" and not self.cells and not self.number

    @property
    def severe(self) -> list[bool]:
        return [each.severe for each in self.classes]

    @property
    def class_names(self) -> list[str]:
        return [each.name for each in self.classes]

    def attributes_in(self, tags: Mapping[str, object]) -> dict[str, object]:
        return {each.name: tags[each.name] for each in self.attributes if each.name in tags}

    @property
    def column_names(self) -> list[str]:
        """In lower case. Exports write roof:material as roof_material, and Shapefiles keep ten letters."""
        names = [self.column.casefold(), self.column.casefold().replace(":", "_")]
        return [*names, *(name[:10] for name in names)]

    def tag_in(self, tags: Mapping[str, object]) -> str:
        """The grade that a footprint's source gives it, as it is spelt there."""
        if self.shape != "grade":
            return ""
        row = {name.strip().casefold(): value for name, value in tags.items() if value is not None}
        texts = (" ".join(str(row.get(name, "")).replace("\0", " ").split()) for name in self.column_names)
        return next(filter(None, texts), "")[:LONGEST_TAG]

    def class_named(self, text: object) -> str | None:
        """The class that a file's value stands for: the default if it is blank, None if it is unknown."""
        wanted = "" if text is None else str(text).strip()
        exact = (each.name for each in self.classes if wanted in ("", each.name))
        return next(exact, None) or next(
            (each.name for each in self.classes if each.answers_to(wanted)), None
        )


@functools.lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Major_Damage and major damage are one spelling, and so are 3 and a spreadsheet's 3.0."""
    whole = re.sub(r"^(\d+)[.,]0+$", r"\1", text.strip().casefold())
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", whole)


@functools.lru_cache(maxsize=64)
def parse_recipe(source: str) -> Recipe:
    _require_small(len(source))
    try:
        return Recipe.model_validate(tomllib.loads(source))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HubError(_("The recipe is not valid TOML: %(cause)s.") % {"cause": error}) from error
    except ValidationError as error:
        first = error.errors()[0]
        where, what = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        sentence = _("In the recipe, %(fault)s.") % {"fault": f"{where}: {what}" if where else what}
        raise HubError(sentence, where=first["loc"], problem=what) from error


@functools.cache
def shipped_sources() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(SHIPPED.glob("*.toml"))}


def recipe_source(name: str) -> str:
    """The text of a shipped recipe, or of a .toml file."""
    if name in shipped_sources():
        return shipped_sources()[name]
    if not name.lower().endswith(".toml"):
        raise HubError(
            f"There is no recipe named {name}. Use {', '.join(shipped_sources())} or a .toml file."
        )
    require_file(Path(name))
    with Path(name).open("rb") as file:
        return read_source(file, name)


def read_source(file: IO[bytes], name: str) -> str:
    data = file.read(MOST_BYTES + 1)
    _require_small(len(data))
    try:
        return io.StringIO(data.decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        raise HubError(_("%(file)s is not UTF-8 text. Save it again as UTF-8.") % {"file": name}) from error


def _require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise HubError(_("A recipe may be %(size)s kB at most.") % {"size": MOST_BYTES // 1000})
