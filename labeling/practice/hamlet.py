"""The generated hamlet that newcomers practise on. Shapes are in metres from its south-west corner."""

import functools
import io
import random
import threading

import shapely
from PIL import Image, ImageDraw
from shapely import affinity

from hub.geo.plane import tile_bounds, to_lonlat
from labeling.practice.painting import Painting

# One map tile of open sea on the equator, where the plane's unit is a metre.
TILE = (19, 262_200, 262_143)
WEST, SOUTH, EAST, NORTH = tile_bounds(*TILE)
PIXELS = 1024
METRE = PIXELS / (EAST - WEST)
FINEST_ZOOM = 21
PAINTING = threading.Lock()


def _roof(x: float, y: float, shape: shapely.Geometry) -> shapely.Polygon:
    return affinity.translate(affinity.rotate(shape, 12, (0, 0)), x, y)


WHOLE = shapely.box(0, 0, EAST - WEST, NORTH - SOUTH)
TASK = shapely.box(9, 12, 67, 64)
HOUSE = _roof(16, 43, shapely.box(0, 0, 13, 9))
WINGED = _roof(45, 46, shapely.box(0, 0, 15, 13) - shapely.box(7, 7, 16, 14))
MAPPED = _roof(14, 19, shapely.box(0, 0, 8, 8))
SUGGESTED = _roof(26, 22, shapely.box(0, 0, 8, 7))
TERRACE = [_roof(48, 22, shapely.box(0, 0, 7, 9)), _roof(48, 22, shapely.box(7, 0, 15, 9))]
ROOFS = [HOUSE, WINGED, MAPPED, SUGGESTED, *TERRACE]
# How much of each roof a storm tears away.
STORM = [(WINGED, 1.0), (MAPPED, 0.2), (SUGGESTED, 0.6)]
TREE = _roof(37.5, 19, shapely.box(0, 0, 6, 6))
STREET = shapely.LineString([(-5, 31), (24, 36), (38, 39), (80, 40)])
LANE = shapely.LineString([(38, 39), (36.5, 52), (33, 80)])
LAKE = shapely.Polygon([(22, 15), (33, 13.5), (45, 17), (46, 28), (36, 34), (24, 31)])
RIVER = shapely.Polygon([(-5, 55), (14, 54), (28, 58), (38, 66), (44, 80), (-5, 80)])


def placed(shape: shapely.Geometry) -> shapely.Geometry:
    """In longitude and latitude."""
    return to_lonlat(affinity.translate(shape, WEST, SOUTH))


def _in_pixels(shape: shapely.Geometry) -> shapely.Geometry:
    return affinity.affine_transform(shape, [METRE, 0, 0, -METRE, 0, PIXELS])


def _picture(when: str) -> Image.Image:
    """Before anything happened, or `after` a storm, or `flooded`."""
    # A map asks for many tiles at once, and each would paint it anew.
    with PAINTING:
        return _painted(when == "after", when == "flooded")


@functools.cache
def _painted(after_storm: bool, is_flooded: bool) -> Image.Image:
    painting = Painting(PIXELS, PIXELS, METRE, 3, random.Random(11))
    painting.build([_in_pixels(each) for each in (STREET, LANE)], [_in_pixels(each) for each in ROOFS])
    for x, y, radius in [(*TREE.centroid.coords[0], 3.2), (12, 60, 3), (65, 15, 2.5), (4, 8, 4), (72, 66, 3)]:
        painting.plant(_in_pixels(shapely.Point(x, y)), radius * METRE)
    for roof, share in STORM if after_storm else ():
        painting.wreck(_in_pixels(roof), share)
    for water in (LAKE, RIVER) if is_flooded else ():
        painting.flood(_in_pixels(water))
    return Image.fromarray(painting.pixels()).convert("RGBA")


def tile(zoom: int, x: int, y: int, when: str) -> bytes:
    west, south, east, north = tile_bounds(zoom, x, y)
    window = _in_pixels(shapely.box(west - WEST, south - SOUTH, east - WEST, north - SOUTH)).bounds
    return _webp(
        _picture(when).transform((256, 256), Image.Transform.EXTENT, window, Image.Resampling.BILINEAR)
    )


def illustration(shapes: list[shapely.Geometry], window: shapely.Geometry, when: str) -> bytes:
    """A part of the hamlet with these shapes drawn over it."""
    picture = _picture(when).copy()
    for shape in map(_in_pixels, shapes):
        corners = list(getattr(shape, "exterior", shape).coords)
        for colour, width in [("black", 7), ("#ffd84d", 4)]:
            ImageDraw.Draw(picture).line(corners, colour, width, "curve")
    return _webp(picture.crop(_in_pixels(window).bounds))


def _webp(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "WEBP", quality=80, method=1)
    return buffer.getvalue()
