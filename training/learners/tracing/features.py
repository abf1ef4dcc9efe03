"""The encoder's features, made a tile at a time and read as one seamless field."""

import os
from collections.abc import Callable

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from training.learners.embeddings import write_atomically
from training.learners.ground import Pixels
from training.learners.tracing.grid import INPUT, RIM, TILE, Grid, Place, View
from training.learners.tracing.hiera import Features, ImageEncoder

FINENESS = (1, 2, 4)


def embed_tile(grid: Grid, place: Place, pixels: Pixels, encoder: ImageEncoder) -> None:
    bounds = grid.square(place).buffer(RIM * grid.token_side, join_style="mitre").bounds
    image = np.ascontiguousarray(pixels.render(bounds, INPUT, INPUT)[:3, ::-1])
    levels = {
        name: level[RIM * fine : -RIM * fine, RIM * fine : -RIM * fine].to(torch.bfloat16).contiguous()
        for name, fine, level in zip(
            Features._fields, FINENESS, encoder.embed(torch.from_numpy(image)), strict=True
        )
    }
    write_atomically(grid.path(place), save(levels))


def read_tile(grid: Grid, place: Place) -> Features:
    """Raises FileNotFoundError if it is not embedded, which a trimmed cache may cause at any moment."""
    path = grid.path(place)
    os.utime(path)
    try:
        return Features(**load(path.read_bytes()))
    except SafetensorError as error:
        path.unlink(missing_ok=True)
        raise FileNotFoundError(path) from error


def stitch(view: View, tile_at: Callable[[Place], Features]) -> Features:
    tiles = {place: tile_at(place) for place in view.places}
    levels = []
    for level, fine in enumerate(FINENESS):
        rows: dict[int, list[torch.Tensor]] = {}
        for (column, row), tile in tiles.items():
            ys, xs = (
                slice(max(start, 0) * fine, (start + view.tokens) * fine)
                for start in (view.south - row * TILE, view.west - column * TILE)
            )
            rows.setdefault(row, []).append(tile[level][ys, xs])
        levels.append(torch.cat([torch.cat(parts, dim=1) for parts in rows.values()]))
    return Features(*levels)
