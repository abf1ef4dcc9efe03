"""A task's picture. Label Studio has no map, so the task's border and its neighbours are painted in."""

import io

import shapely
from PIL import Image, ImageDraw

from hub.geo.polygons import polygon_parts
from hub.imagery.layer import layer_of
from labeling.bridges.handouts import neighbours_of
from labeling.bridges.models import Handout
from labeling.bridges.studio.frames import Frame

# What a picture's link is signed for.
PICTURE = "picture"
SHADE = 90
NEIGHBOUR = "#ff7ad9"


def picture_of(handout: Handout) -> bytes:
    """A WebP picture."""
    assert handout.frame
    frame, task = Frame(**handout.frame), handout.task

    def corners(ring: shapely.Geometry) -> list[float]:
        return frame.pixels(ring).ravel().tolist()

    pixels = layer_of(task.project).render(frame.bounds, frame.width, frame.height)
    picture = Image.fromarray(pixels[:3].transpose(1, 2, 0))
    outside = Image.new("L", picture.size, SHADE)
    for part in polygon_parts(task.geometry):
        ImageDraw.Draw(outside).polygon(corners(part.exterior), 0)
        for ring in part.interiors:
            ImageDraw.Draw(outside).polygon(corners(ring), SHADE)
    picture.paste("black", mask=outside)
    pen = ImageDraw.Draw(picture)
    for shape, colour in [(task.geometry, "white"), *((each, NEIGHBOUR) for each in neighbours_of(handout))]:
        for ring in shapely.get_rings(polygon_parts(shape)):
            pen.line(corners(ring), colour)
    buffer = io.BytesIO()
    picture.save(buffer, "WEBP", quality=90, method=1)
    return buffer.getvalue()
