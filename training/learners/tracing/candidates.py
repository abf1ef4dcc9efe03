"""The pixel champion's outlines on each tile, found ahead so that a click need not run the champion."""

import json
from collections.abc import Sequence

import shapely

from training.learners.ground import Outline
from training.learners.tracing.grid import CANDIDATES, Grid, Place, found_by


def write_candidates(grid: Grid, place: Place, model_id: int, outlines: Sequence[Outline]) -> None:
    """Keep those that touch the tile, in place of any earlier model's."""
    tile = grid.square(place)
    rows = [
        (each.shape.wkb_hex, each.class_index, float(each.confidence))
        for each in outlines
        if each.shape.intersects(tile)
    ]
    grid.shelf.write(grid.name(place, CANDIDATES), json.dumps([model_id, rows]).encode())
    grid.shelf.write(grid.name(place, found_by(model_id)), b"")


def read_candidates(grid: Grid, place: Place) -> tuple[int, list[Outline]]:
    model_id, rows = json.loads(grid.shelf.read(grid.name(place, CANDIDATES), changes=True))
    return model_id, [Outline(shapely.from_wkb(shape), *rest) for shape, *rest in rows]
