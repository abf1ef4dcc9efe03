"""Simulated mappers, and what each kind of them makes of a task. Geometry is in longitude and latitude."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from hub.geo.geojson import geometry_json
from hub.geo.matching import matches
from hub.geo.plane import shifted

KINDS = ["careful"] * 24 + ["sloppy"] * 6 + ["offset"] * 4 + ["accepting"] * 4 + ["vandal", "turning"]
PIXEL_DEGREES = 0.13 / 111_320
# For outlines: jitter in pixels, and the share of roofs that are missed.
TRACING = {"careful": (1, 0.03), "sloppy": (5, 0.3), "offset": (1, 0.03)}
OFFSET_METRES = 3
# The share of grades that are wrong.
GRADING = {"careful": 0.05, "sloppy": 0.35, "offset": 0.05}
# The median for one object. One task differs from the next by a factor of about 1.6.
SECONDS = {"careful": 9, "sloppy": 5, "offset": 9, "accepting": 1.5, "vandal": 2}
TURNS_AFTER = 6


@dataclass
class Mapper:
    born: str
    dice: np.random.Generator
    done: int = 0

    @property
    def kind(self) -> str:
        if self.born == "turning":
            return "careful" if self.done < TURNS_AFTER else "vandal"
        return self.born

    def seconds(self, objects: int) -> float:
        return SECONDS[self.kind] * (objects + 3) * self.dice.lognormal(0, 0.5)

    def trace(
        self, roofs: list[shapely.Geometry], ground: shapely.Geometry, offered: list[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        accepted = [{"geometry": each["geometry"], "suggestion": each["id"]} for each in offered]
        if self.kind == "accepting":
            return accepted
        if self.kind == "vandal":
            west, south, east, north = ground.bounds
            spots = shapely.points(
                self.dice.uniform((west, south), (east, north), (self.dice.integers(12), 2))
            )
            drawn, taken = list(shapely.buffer(spots, 40 * PIXEL_DEGREES, quad_segs=1)), []
        else:
            jitter, missed = TRACING[self.kind]
            seen = [roof for roof in roofs if self.dice.random() >= missed]
            shapes = [shapely.geometry.shape(each["geometry"]) for each in offered]
            # Whoever has their own idea of where the roofs are draws them all.
            fitting = dict(matches(seen, shapes, 0.8)) if self.kind != "offset" else {}
            taken = [accepted[index] for index in fitting.values()]
            drawn = [self._shaken(roof, jitter) for index, roof in enumerate(seen) if index not in fitting]
        if self.kind == "offset" and drawn:
            drawn = list(shifted(drawn, OFFSET_METRES * 0.8, OFFSET_METRES * 0.6))
        return taken + [{"geometry": geometry_json(shape)} for shape in drawn if shape.intersects(ground)]

    def grade(self, true: int, grades: int) -> int:
        """An offset grader is one grade too severe. With no model, an accepting one says the first."""
        if self.kind in ("accepting", "vandal"):
            return 0 if self.kind == "accepting" else int(self.dice.integers(grades))
        meant = min(true + (self.kind == "offset"), grades - 1)
        beside = [each for each in (meant - 1, meant + 1) if 0 <= each < grades]
        return int(self.dice.choice(beside)) if self.dice.random() < GRADING[self.kind] else meant

    def _shaken(self, roof: shapely.Geometry, pixels: float) -> shapely.Geometry:
        corners = shapely.get_coordinates(shapely.get_parts(roof)[0].exterior)[:-1]
        shaken = shapely.Polygon(corners + self.dice.normal(0, pixels * PIXEL_DEGREES, corners.shape))
        return shaken if shaken.is_valid and shaken.area > roof.area / 2 else roof
