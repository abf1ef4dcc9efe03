"""A mistake drawn over the imagery."""

import io
from typing import Any

import shapely
from PIL import Image, ImageDraw

from hub.geo.lines import line_parts
from hub.geo.plane import to_plane
from hub.imagery.layer import Layer

SIDE = 320
MARGIN = 1.5
# They differ in width as well as colour.
PENS = {"people": ("#ffd84d", 7), "model": ("#ff4fd8", 3)}


def picture(layer: Layer, scene: dict[str, Any]) -> bytes:
    shapes = {who: to_plane([shapely.geometry.shape(each) for each in scene[who]]) for who in PENS}
    focus = to_plane(shapely.geometry.shape(scene["focus"]))
    west, south, east, north = focus.bounds
    half = MARGIN * max(east - west, north - south) / 2
    left, top = (west + east) / 2 - half, (south + north) / 2 + half
    # Drawn at twice the size and shrunk, for smooth lines.
    pixels = layer.render((left, top - 2 * half, left + 2 * half, top), 2 * SIDE, 2 * SIDE)
    image = Image.fromarray(pixels[:3].transpose(1, 2, 0))
    pen = ImageDraw.Draw(image)
    for who, (colour, width) in PENS.items():
        for line in (
            part for shape in shapes[who] for part in line_parts(shape) or line_parts(shape.boundary)
        ):
            corners = (shapely.get_coordinates(line) - (left, top)) * (1, -1) * SIDE / half
            pen.line(corners.ravel().tolist(), colour, width + 2, joint="curve")
    buffer = io.BytesIO()
    image.reduce(2).save(buffer, "WEBP", quality=85)
    return buffer.getvalue()
