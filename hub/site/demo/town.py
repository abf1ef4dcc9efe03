"""Lays out the practice town, and writes it out as a scene."""

import json
import random
from pathlib import Path

import numpy as np
import rasterio
import shapely
from shapely import affinity

from hub.geo.geojson import write_collection
from hub.geo.plane import tile_bounds, to_lonlat
from labeling.practice.painting import Painting

# Open sea off West Africa, so that nobody takes it for a real place.
ZOOM, WEST_TILE, NORTH_TILE = 19, 262_144, 261_144
TILE_PIXELS = 384
METRE = TILE_PIXELS / 76.4


def write_town(folder: Path, columns: int = 6, rows: int = 5, seed: int = 7) -> None:
    width, height = columns * TILE_PIXELS, rows * TILE_PIXELS
    dice = random.Random(seed)
    roads = _roads(width, height, dice)
    roofs = _roofs(roads, shapely.box(2, 2, width - 2, height - 2), dice)
    painting = Painting(width, height, METRE, seed, dice)
    painting.build(roads, roofs)
    painting.scatter_trees(roads, roofs)
    pixels = painting.pixels()

    west, _, east, north = tile_bounds(ZOOM, WEST_TILE, NORTH_TILE)
    grid = rasterio.Affine((east - west) / TILE_PIXELS, 0, west, 0, (west - east) / TILE_PIXELS, north)
    profile = {"width": width, "height": height, "count": 3, "dtype": "uint8", "crs": "EPSG:3857"}
    with rasterio.open(
        folder / "image.tif", "w", driver="COG", compress="JPEG", quality=90, transform=grid, **profile
    ) as file:
        file.write(pixels.transpose(2, 0, 1))
    for name, shapes in [("labels", roofs), ("train", [shapely.box(0, 0, width, height)])]:
        placed = [to_lonlat(affinity.affine_transform(shape, grid.to_shapely())) for shape in shapes]
        write_collection(folder / f"{name}.geojson", ((None, shape, {}) for shape in placed))
    source = {"place": "Practice town", "credit": "Generated picture, not a real place", "license": "CC0-1.0"}
    (folder / "source.json").write_text(json.dumps(source))


def _roads(width: int, height: int, dice: random.Random) -> list[shapely.LineString]:
    def lines(across: int, along: int, spacing: float) -> list[np.ndarray]:
        steps = np.linspace(-50, along + 50, 24)
        starts = np.arange(spacing / 2, across, spacing)
        return [
            np.column_stack([steps, start + 7 * METRE * np.sin(steps / 420 + dice.uniform(0, 6))])
            for start in starts
        ]

    east_west, north_south = lines(height, width, 52 * METRE), lines(width, height, 130 * METRE)
    return [shapely.LineString(points) for points in east_west + [each[:, ::-1] for each in north_south]]


def _roofs(
    roads: list[shapely.LineString], frame: shapely.Polygon, dice: random.Random
) -> list[shapely.Polygon]:
    """Houses along both sides of each road, some of them wall to wall."""
    tarmac = shapely.union_all(shapely.buffer(roads, 3.5 * METRE))
    shapely.prepare(tarmac)
    roofs: list[shapely.Polygon] = []
    for road in roads:
        for side in (-1, 1):
            distance = 0.0
            while distance < road.length - 40 * METRE:
                here, ahead = road.interpolate(distance), road.interpolate(distance + 12 * METRE)
                heading = np.arctan2(ahead.y - here.y, ahead.x - here.x)
                terrace, length = _terrace(dice)
                for roof in terrace:
                    roof = affinity.scale(roof, METRE, side * METRE, origin=(0, 0))
                    roof = affinity.translate(affinity.rotate(roof, heading, (0, 0), True), here.x, here.y)
                    clear = (
                        not tarmac.intersects(roof)
                        and not shapely.intersects(roofs, roof.buffer(-0.01)).any()
                    )
                    if clear and frame.contains(roof):
                        roofs.append(roof)
                distance += (length + dice.choice([2, 3, 5, 9, 22])) * METRE
    return roofs


def _terrace(dice: random.Random) -> tuple[list[shapely.Polygon], float]:
    """A hut, a house or a short row, in metres along and back from a road."""
    back = dice.uniform(5.5, 9)
    if dice.random() < 0.1:
        radius = dice.uniform(2.5, 3.5)
        return [shapely.Point(radius, back + radius).buffer(radius, quad_segs=4)], 2 * radius
    roofs, start = [], 0.0
    for _ in range(dice.choice([1, 1, 1, 2, 3])):
        end, depth = start + dice.uniform(6, 13), back + dice.uniform(7, 13)
        roof = shapely.box(start, back, end, depth)
        if dice.random() < 0.2:
            roof -= shapely.box((start + end) / 2, depth - 3.5, end + 1, depth + 1)
        roofs.append(roof)
        start = end
    return roofs, start
