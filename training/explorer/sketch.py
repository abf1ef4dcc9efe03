"""The printed map: zones in the colour of their totals, as the parts of an SVG."""

from dataclasses import dataclass

import numpy as np
import shapely

from hub.geo.matching import as_array
from hub.geo.plane import WORLD, to_lonlat, to_plane, units_per_metre
from hub.geo.polygons import polygon_parts
from hub.wording import number
from training.explorer import shades
from training.explorer.shades import Shade
from training.explorer.totals import MEAN, Row, Totals

WIDTH, MOST_HEIGHT = 700, 480
MARGIN_SHARE = 0.08
# A smaller zone has no room for its name.
LEAST_NAMED = 18
DOT_SPACING = 4


@dataclass(frozen=True)
class Patch:
    path: str
    colour: str | None
    """None if nothing in it is assessed."""
    name: str
    x: str
    y: str


@dataclass(frozen=True)
class Sketch:
    height: int
    patches: list[Patch]
    dots: str
    """A path through where the footprints are."""
    legend: list[Shade]
    bar_width: int
    bar_text: str


def framed(totals: Totals, rows: list[Row]) -> tuple[np.ndarray, shapely.Geometry]:
    """Their shapes in the plane, cut to the ground around the footprints, and that ground."""
    extent = shapely.box(*totals.survey.layout.extent)
    frame = extent.buffer(MARGIN_SHARE * extent.length / 4).envelope
    shapes = to_plane(as_array([row.shape for row in rows]))
    # Across the antimeridian, the frame runs on past the edge of the world.
    beyond = shapely.bounds(shapes)[:, 2] < frame.bounds[0]
    shapes[beyond] = shapely.transform(shapes[beyond], lambda places: places + np.array([WORLD, 0]))
    return shapely.clip_by_rect(shapes, *frame.bounds), frame


def sketch_of(totals: Totals) -> Sketch:
    survey, rows = totals.survey, [row for row in totals.rows if row.shape]
    shapes, frame = framed(totals, rows)
    west, south, east, north = frame.bounds
    scale = min(WIDTH / (east - west), MOST_HEIGHT / (north - south))
    corner = np.array([(west + east - WIDTH / scale) / 2, north])
    shapes = shapely.simplify(
        shapely.transform(shapes, lambda places: (places - corner) * (scale, -scale)), 0.3
    )
    legend = shades.zone_legend(survey)

    patches = []
    for row, shape in zip(rows, shapes, strict=True):
        if shape.is_empty:
            continue
        rings = shapely.get_rings(polygon_parts(shape))
        path = "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in ring.coords) + "Z" for ring in rings)
        colour = legend[_shade(totals, row)].colour if row.by_people + row.by_model else None
        middle, name = shape.point_on_surface(), row.name if shape.area >= LEAST_NAMED**2 else ""
        patches.append(Patch(path, colour, name, f"{middle.x:.0f}", f"{middle.y:.0f}"))

    spots = np.unique(((survey.layout.unwrapped - corner) * (scale, -scale) / DOT_SPACING).round(), axis=0)
    dots = "".join(f"M{x:.0f} {y:.0f}h0" for x, y in (spots * DOT_SPACING).tolist())

    per_metre = scale * units_per_metre(to_lonlat(frame))
    metres = 10 ** int(np.log10(WIDTH / 4 / per_metre))
    metres *= max(step for step in (1, 2, 5) if step == 1 or step * metres * per_metre <= WIDTH / 4)
    text = f"{number(metres / 1000)} km" if metres >= 1000 else f"{number(metres)} m"
    return Sketch(round((north - south) * scale), patches, dots, legend, round(metres * per_metre), text)


def _shade(totals: Totals, row: Row) -> int:
    if row.severe_share is not None:
        return int(shades.share_shades(row.severe_share))
    if MEAN in row.figures:
        return int(shades.value_shades(totals.survey, row.figures[MEAN].estimate or 0))
    return int(np.argmax([figure.estimate or 0 for figure in row.figures.values()]))
