"""A file of districts, and the one that a project keeps."""

import functools
import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import require_file
from hub.geo.matching import as_array
from hub.geo.vectors import read_polygons, require_overlap
from hub.projects.models import Project
from hub.storage.files import stored_path
from hub.storage.slots import empty, filling, in_slot
from hub.uploads.keeping import reading
from hub.wording import number
from training.explorer.layout import Layout
from training.explorer.survey import survey_of

SLOT = "districts"
MOST_MEGABYTES = 100
MOST_ZONES = 10_000
LONGEST_NAME = 100
# Humanitarian boundary files call their names ADM2_EN and the like.
NAMING = re.compile(r"name|nom|district|distrito|_(en|fr|es)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Districts:
    file: str
    shapes: np.ndarray
    properties: list[dict[str, Any]]
    notes: dict[str, int]

    @functools.cached_property
    def columns(self) -> list[str]:
        """The likeliest to hold their names comes first."""

        def likelihood(column: str) -> tuple[bool, bool, bool, int]:
            values = {row[column] for row in self.properties if column in row}
            is_text = any(isinstance(value, str) for value in values)
            return len(values) > 1, is_text, bool(NAMING.search(column)), len(values)

        found = dict.fromkeys(column for row in self.properties for column in row)
        return sorted(found, key=likelihood, reverse=True)

    def column_named(self, wanted: str) -> str:
        if not wanted:
            return next(iter(self.columns), "")
        alike = [each for each in self.columns if each.casefold() == wanted.strip().casefold()]
        if not alike:
            raise HubError(
                _("%(file)s has no column %(column)s. It has: %(known)s.")
                % {"file": self.file, "column": wanted, "known": ", ".join(self.columns[:30]) or "-"}
            )
        return wanted if wanted in alike else alike[0]

    def names(self, column: str) -> list[str]:
        """A shape with no name is called by its place in the file."""
        return [_text(row.get(column, "")) or f"#{place}" for place, row in enumerate(self.properties, 1)]


def _text(value: object) -> str:
    # A column of whole numbers with a gap in it is read as fractions.
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return " ".join(unicodedata.normalize("NFC", str(whole)).split())[:LONGEST_NAME]


def read_districts(path: Path, layout: Layout) -> Districts:
    require_file(path)
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise HubError(
            _("%(file)s is larger than %(size)s MB. Keep only the districts near the project.")
            % {"file": path.name, "size": MOST_MEGABYTES}
        )
    found = read_polygons(path)
    if not found.shapes:
        raise HubError(_("%(file)s holds no polygons.") % {"file": path.name})
    ground = shapely.multipoints(layout.points).convex_hull
    require_overlap(found.shapes, ground, path.name, "the project")
    require_few(int(shapely.intersects(ground, as_array(found.shapes)).sum()))
    return Districts(path.name, as_array(found.shapes), found.properties, found.notes)


def require_few(count: int) -> None:
    if count > MOST_ZONES:
        raise HubError(
            _("That makes %(count)s rows, and the most is %(most)s. Choose larger cells or districts.")
            % {"count": number(count), "most": number(MOST_ZONES)}
        )


def keep_districts(project: Project, upload: UploadedFile) -> None:
    """They take the place of any that it had, if they can be used."""
    layout = survey_of(project).layout
    with reading(upload) as path:
        districts = read_districts(path, layout)
    content = {**vars(districts), "shapes": shapely.to_wkb(districts.shapes, hex=True).tolist()}
    with filling(project, SLOT, "districts.json") as draft:
        draft.write_text(json.dumps(content))


def forget_districts(project: Project) -> None:
    empty(project, SLOT)


def districts_of(project: Project) -> Districts | None:
    return _kept(name) if (name := in_slot(project, SLOT)) else None


@functools.lru_cache(maxsize=2)
def _kept(name: str) -> Districts:
    content = json.loads(stored_path(name).read_text())
    return Districts(**{**content, "shapes": shapely.from_wkb(content["shapes"])})
