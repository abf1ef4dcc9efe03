"""Ground of any size for a crowd to map: one patch of Banepa, with its roofs, repeated like floor tiles."""

import itertools
import math
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely
from rasterio.windows import Window

from benchmarks.scenes import shapes_in
from hub.geo.plane import WORLD, tile_bounds, to_lonlat, to_plane

SCENE = "data/banepa"
# The patch is the scene's training area: these tasks, each a map tile of 512 px.
ZOOM, WEST, NORTH, COLUMNS, ROWS = 19, 386690, 220241, 6, 5
SIDE, PIXELS = WORLD / 2**ZOOM, 512
# How far the sides of a suggestion may be from those of a roof, for a volunteer to accept it.
NEAR_DEGREES = 1 / 111_320


def write_imagery(shared: Path, folder: Path, tasks: int) -> list[Path]:
    """A square of copies that holds at least this many tasks. Only their corners' coordinates differ."""
    folder.mkdir()
    first = folder / "0-0.tif"
    with rasterio.open(shared / SCENE / "image.tif") as scene:
        west, _, _, north = tile_bounds(ZOOM, WEST, NORTH)
        row, column = scene.index(west + scene.res[0] / 2, north - scene.res[1] / 2)
        pixels = scene.read(window=Window(column, row, COLUMNS * PIXELS, ROWS * PIXELS))
        place = rasterio.Affine(SIDE / PIXELS, 0, west, 0, -SIDE / PIXELS, north)
        size = {"count": 3, "height": ROWS * PIXELS, "width": COLUMNS * PIXELS, "dtype": "uint8"}
        with rasterio.open(first, "w", "COG", crs=scene.crs, transform=place, compress="JPEG", **size) as cog:
            cog.write(pixels)
    content, corner = first.read_bytes(), struct.pack("<2d", west, north)
    assert content.count(corner) == 1
    across = math.ceil(math.sqrt(tasks / (COLUMNS * ROWS)))
    for east, south in np.ndindex(across, across):
        moved = struct.pack("<2d", west + east * COLUMNS * SIDE, north - south * ROWS * SIDE)
        (folder / f"{east}-{south}.tif").write_bytes(content.replace(corner, moved))
    return sorted(folder.iterdir())


def place_of(point: shapely.Point) -> tuple[int, int]:
    """The x and y of the task at a point of the plane."""
    return int((WORLD / 2 + point.x) // SIDE), int((WORLD / 2 - point.y) // SIDE)


def place_of_task(assignment: dict[str, Any]) -> tuple[int, int]:
    geometry = assignment["task"]["geometry"]
    west, south, east, north = _bounds(
        geometry["coordinates"][0] if geometry["type"] == "Polygon" else geometry["coordinates"][0][0]
    )
    return place_of(to_plane(shapely.points((west + east) / 2, (south + north) / 2)))


def _bounds(ring: list[list[float]]) -> tuple[float, float, float, float]:
    east, north = zip(*ring, strict=True)
    return min(east), min(north), max(east), max(north)


class Roofs:
    """What a careful volunteer hands in."""

    def __init__(self, shared: Path) -> None:
        self.in_patch = defaultdict(list)
        for shape in to_plane(shapes_in(shared / SCENE / "labels.geojson")):
            if isinstance(shape, shapely.Polygon) and shape.area > 1:
                self.in_patch[place_of(shape.point_on_surface())].append(shape.exterior)
        self.corners, self.starts = {}, {}
        for place in itertools.product(range(WEST, WEST + COLUMNS), range(NORTH, NORTH + ROWS)):
            rings = np.array(self.in_patch[place], object)
            self.corners[place] = shapely.get_coordinates(rings)
            self.starts[place] = [0, *np.cumsum(shapely.get_num_coordinates(rings)).tolist()]

    def corners_on(self, x: int, y: int) -> list[list[list[float]]]:
        """Those of each roof of the task at this place, in longitude and latitude."""
        own = self._own(x, y)
        corners = self.corners[own] + SIDE * np.array([x - own[0], own[1] - y])
        listed = (
            shapely.get_coordinates(to_lonlat(shapely.linestrings(corners))).tolist() if len(corners) else []
        )
        return [listed[start:end] for start, end in itertools.pairwise(self.starts[own])]

    def on(self, x: int, y: int) -> list[shapely.Polygon]:
        return [shapely.Polygon(ring) for ring in self.corners_on(x, y)]

    def as_percentages(self, x: int, y: int) -> list[list[list[float]]]:
        """The same roofs' corners, from the task's north-west, as Label Studio takes them."""
        west, _, _, north = tile_bounds(ZOOM, *(own := self._own(x, y)))
        rings = (shapely.get_coordinates(roof)[:-1] for roof in self.in_patch[own])
        return [((ring - (west, north)) * (100 / SIDE, -100 / SIDE)).tolist() for ring in rings]

    def _own(self, x: int, y: int) -> tuple[int, int]:
        return WEST + (x - WEST) % COLUMNS, NORTH + (y - NORTH) % ROWS

    def of(self, assignment: dict[str, Any]) -> list[shapely.Polygon]:
        return self.on(*place_of_task(assignment))

    def answer(self, assignment: dict[str, Any]) -> dict[str, Any]:
        """They accept the suggestions that lie on a roof, reject the others, and draw the rest."""
        rings, offered = self.corners_on(*place_of_task(assignment)), assignment["suggestions"]
        labels = [{"geometry": {"type": "Polygon", "coordinates": [ring]}} for ring in rings]
        rejected, bounds = [], np.array([_bounds(ring) for ring in rings] if offered else [])
        for each in offered:
            if each["geometry"]["type"] == "Polygon" and rings:
                apart = np.abs(bounds - _bounds(each["geometry"]["coordinates"][0])).max(axis=1)
                if apart.min() < NEAR_DEGREES:
                    labels[apart.argmin()] = {"geometry": each["geometry"], "suggestion": each["id"]}
                    continue
            rejected.append(each["id"])
        return {
            "labels": [each | {"class_name": "building"} for each in labels],
            "gone": [],
            "rejected": rejected,
            # They are simulated faster than anyone maps, which must not be taken for haste.
            "seconds": 300,
        }
