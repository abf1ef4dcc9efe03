"""Draws the practice town, and writes it out as a scene."""

import json
import random
from pathlib import Path

import numpy as np
import rasterio
import shapely
from PIL import Image, ImageDraw, ImageFilter
from shapely import affinity

from hub.geo.geojson import write_collection
from hub.geo.plane import tile_bounds, to_lonlat

# Open sea off West Africa, so that nobody takes it for a real place.
ZOOM, WEST_TILE, NORTH_TILE = 19, 262_144, 261_144
TILE_PIXELS = 384
METRE = TILE_PIXELS / 76.4
ROOFS = [(176, 182, 188), (208, 210, 206), (150, 84, 62), (176, 104, 74), (72, 118, 168), (128, 132, 130)]
Colour = tuple[int, ...]


def write_town(folder: Path, columns: int = 6, rows: int = 5, seed: int = 7) -> None:
    width, height = columns * TILE_PIXELS, rows * TILE_PIXELS
    dice = random.Random(seed)
    roads = _roads(width, height, dice)
    roofs = _roofs(roads, shapely.box(2, 2, width - 2, height - 2), dice)
    picture = _ground(width, height, seed)
    _paint(ImageDraw.Draw(picture, "RGBA"), roads, roofs, shapely.box(0, 0, width, height), dice)
    grain = np.random.default_rng(seed).integers(-5, 6, (height, width, 1))
    pixels = np.clip(np.asarray(picture.filter(ImageFilter.GaussianBlur(0.7))) + grain, 0, 255).astype(
        np.uint8
    )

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


def _ground(width: int, height: int, seed: int) -> Image.Image:
    random_numbers = np.random.default_rng(seed)
    field = np.zeros((height, width), np.float32)
    for size, weight in [(160, 0.55), (40, 0.3), (7, 0.15)]:
        coarse = random_numbers.random((height // size + 2, width // size + 2), np.float32)
        field += weight * np.asarray(
            Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC)
        )
    green = np.clip((field[..., None] - 0.35) * 3, 0, 1)
    return Image.fromarray((green * (96, 122, 70) + (1 - green) * (166, 146, 110)).astype(np.uint8))


def _paint(
    pen: ImageDraw.ImageDraw,
    roads: list[shapely.LineString],
    roofs: list[shapely.Polygon],
    frame: shapely.Polygon,
    dice: random.Random,
) -> None:
    def fill(shape: shapely.Geometry, colour: Colour, edge: Colour | None = None) -> None:
        for part in shapely.get_parts(shape):
            if isinstance(part, shapely.Polygon) and not part.is_empty:
                pen.polygon(list(part.exterior.coords), colour, edge)

    def shadow(shape: shapely.Geometry) -> None:
        fill(affinity.translate(shape, 0.9 * METRE, 0.7 * METRE), (20, 24, 30, 130))

    for road in roads:
        fill(road.buffer(2.8 * METRE), (186, 170, 140))
    for roof in roofs:
        shadow(roof)
    for roof in roofs:
        colour = tuple(channel + dice.randint(-12, 12) for channel in dice.choice(ROOFS))
        fill(roof, colour, (50, 48, 46, 200))
        first, second, third, _ = np.array(roof.oriented_envelope.exterior.coords[:4])
        slope = shapely.Polygon([first, second, (second + third) / 2, first + (third - second) / 2])
        fill(roof & slope, (0, 0, 0, 38))
    built = shapely.STRtree([*roofs, *shapely.buffer(roads, METRE)])
    for _ in range(round(frame.area / (16 * METRE) ** 2)):
        trunk = shapely.Point(dice.uniform(0, frame.bounds[2]), dice.uniform(0, frame.bounds[3]))
        radius = dice.uniform(1.5, 4) * METRE
        if not built.query(trunk.buffer(0.7 * radius), predicate="intersects").size:
            shadow(trunk.buffer(radius))
            for _ in range(9):
                leaves = affinity.translate(
                    trunk, dice.uniform(-0.5, 0.5) * radius, dice.uniform(-0.5, 0.5) * radius
                )
                fill(leaves.buffer(radius * 0.55), (dice.randint(38, 62), dice.randint(78, 108), 44))
