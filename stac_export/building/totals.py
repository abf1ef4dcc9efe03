"""All that a sensitive project releases: rounded totals for each grid cell, with small ones withheld."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator

import shapely
from django.db.models import Min

from hub.geo.geojson import Feature, write_collection
from hub.geo.lines import metres_long, square_metres
from hub.geo.plane import tile_bounds, to_lonlat, to_plane
from labeling.tasks import grid
from stac_export import layout
from stac_export.building.contents import Contents
from stac_export.documents.overlays import totals_collection, totals_item
from stac_export.formats.geopackage import write_geopackage
from stac_export.models import Collection

KIND = Collection.Kind.TOTALS
CELL_METRES = 300
# Zero is withheld too, or "withheld" would mean "a few live here". Rounding blurs how two versions differ.
FEWEST, STEP = 10, 5
# Lines and areas are totalled by size: its unit, its measure, and how much of it counts as one thing.
SIZES = {"line": ("metres", metres_long, 10), "area": ("square metres", square_metres, 100)}
TILE = ("zoom", "x", "y")
Cell = tuple[int, int]


def write_totals(contents: Contents) -> None:
    draft, project = contents.draft, contents.draft.project
    tiles = project.tasks.filter(is_batch=False)
    zoom = min(grid.zoom_for(project.area, CELL_METRES), tiles.aggregate(least=Min("zoom"))["least"])
    unit, measure, each = SIZES.get(project.recipe.shape, (project.recipe.things, lambda _: 1, 1))
    finished, amounts = Counter[Cell](), defaultdict[Cell, Counter[str]](Counter)
    for *tile, ground in tiles.exclude(accepted=None).values_list(*TILE, "accepted__ground").iterator():
        finished[_cell_of(zoom, *tile)] += to_plane(ground).area
    numbers = defaultdict[Cell, list[float]](list)
    for is_batch, owner in [(False, "submission__task"), (True, "footprint__placement__tile")]:
        labels = project.labels.filter(submission__task__is_batch=is_batch, **{f"{owner}__isnull": False})
        columns = (*(f"{owner}__{name}" for name in TILE), "class_name", "value", "geometry")
        for *tile, name, value, shape in labels.values_list(*columns).iterator():
            amounts[_cell_of(zoom, *tile)][name] += measure(shape)
            if value is not None:
                numbers[_cell_of(zoom, *tile)].append(value)

    def features() -> Iterator[Feature]:
        for x, y in sorted({*+finished, *amounts}):
            cell, area = shapely.box(*tile_bounds(zoom, x, y)), finished[x, y]
            # With a sum beside them, a withheld class could be worked out.
            totals: dict[str, float | None] = {
                f"total_{name}": disclosed(amounts[x, y][name], each) for name in project.recipe.class_names
            }
            if project.recipe.number:
                totals = {
                    "total_graded": disclosed(len(numbers[x, y])),
                    "mean": disclosed_mean(numbers[x, y]),
                }
            yield (
                None,
                to_lonlat(cell),
                {"cell": f"{zoom}/{x}/{y}", "finished_share": round(area / cell.area, 1), **totals},
            )

    folder, cells = draft.new_folder(KIND), list(features())
    write_collection(folder / layout.TOTALS, cells)
    write_geopackage(folder / layout.TOTALS, table := draft.new_folder(KIND, "cells") / "totals.gpkg")
    extent = shapely.GeometryCollection([shape for _, shape, _ in cells]).envelope
    contents.add_item(totals_item(draft, extent, table))
    contents.collections[KIND] = totals_collection(draft, extent)
    contents.add_asset(KIND, "totals", folder / layout.TOTALS, "Totals for each cell", "data")
    contents.summary |= {"model": None, "cells": len(cells), "unit": unit, "fewest": FEWEST * each}
    contents.notes.append(
        "This project is sensitive, so the release holds only totals for each grid cell. They are rounded to "
        f"the nearest {STEP * each}, and withheld where there are fewer than {FEWEST * each} {unit}, or none."
    )
    if project.recipe.number:
        contents.notes.append(f"Beside each total is the mean of {project.recipe.column}, to two digits.")


def disclosed(amount: float, each: int = 1) -> int | None:
    return None if amount < FEWEST * each else math.floor(amount / (STEP * each) + 0.5) * STEP * each


def disclosed_mean(values: list[float]) -> float | None:
    return float(f"{statistics.fmean(values):.2g}") if len(values) >= FEWEST else None


def _cell_of(zoom: int, *tile: int) -> Cell:
    own_zoom, x, y = tile
    return x >> (own_zoom - zoom), y >> (own_zoom - zoom)
