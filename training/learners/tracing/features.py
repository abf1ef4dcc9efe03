"""The encoders' features, made a tile at a time and read as one seamless field."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from training.learners.embeddings import FEATURE_STEP
from training.learners.encoder import Encoder
from training.learners.ground import Pixels
from training.learners.tracing.grid import CONTEXT, FEATURES, RIM, TILE, TOKEN, Grid, Place, View
from training.learners.tracing.hiera import ImageEncoder
from training.learners.transformer import PATCH


class Features(NamedTuple):
    """Each is (..., y, x, channel)."""

    coarse: Tensor
    middle: Tensor
    fine: Tensor
    context: Tensor  # the pixel learner's, in steps of FEATURE_STEP; it has no channels until it is wanted


FINENESS = (1, 2, 4, 1)  # of each level, in steps to a token


def embed_tile(grid: Grid, place: Place, pixels: Pixels, encoder: ImageEncoder) -> None:
    levels = zip(
        Features._fields, FINENESS, encoder.embed(_picture(grid, place, pixels, TOKEN)), strict=False
    )
    tensors = {name: _without_rim(level, fine).bfloat16() for name, fine, level in levels}
    grid.shelf.write(grid.name(place, FEATURES), save(tensors))


@torch.no_grad()
def embed_context(grid: Grid, place: Place, pixels: Pixels, encoder: Encoder) -> None:
    """SAM sees where edges are. These features know better which of them part one roof from the next."""
    features = encoder.embed(_picture(grid, place, pixels, PATCH)[None])[0]
    steps = (_without_rim(features, 1) / FEATURE_STEP).round().clamp(-127, 127).to("cpu", torch.int8)
    grid.shelf.write(grid.name(place, CONTEXT), save({"context": steps}))


def _picture(grid: Grid, place: Place, pixels: Pixels, per_token: int) -> Tensor:
    """uint8 (y, x, RGB), with rows from south to north."""
    bounds = grid.square(place).buffer(RIM * grid.token_side, join_style="mitre").bounds
    side = (TILE + 2 * RIM) * per_token
    return torch.from_numpy(
        np.ascontiguousarray(pixels.render(bounds, side, side)[:3, ::-1].transpose(1, 2, 0))
    )


def _without_rim(level: Tensor, fine: int) -> Tensor:
    return level[RIM * fine : -RIM * fine, RIM * fine : -RIM * fine].contiguous()


def read_tile(grid: Grid, place: Place) -> Features:
    """Raises FileNotFoundError if it is not embedded, which a trimmed cache may cause at any moment."""
    levels = {"context": torch.empty(TILE, TILE, 0)}
    for name in (grid.name(place, kind) for kind in grid.kinds):
        try:
            levels |= load(grid.shelf.read(name))
        except SafetensorError as error:
            (grid.shelf.folder / name).unlink(missing_ok=True)
            raise FileNotFoundError(name) from error
    return Features(**levels)


def stitch(view: View, tile_at: Callable[[Place], Features]) -> Features:
    tiles = {place: tile_at(place) for place in view.places}
    levels = []
    for level, fine in enumerate(FINENESS):
        rows: dict[int, list[Tensor]] = {}
        for (column, row), tile in tiles.items():
            ys, xs = (
                slice(max(start, 0) * fine, (start + view.tokens) * fine)
                for start in (view.south - row * TILE, view.west - column * TILE)
            )
            rows.setdefault(row, []).append(tile[level][ys, xs])
        levels.append(torch.cat([torch.cat(parts, dim=1) for parts in rows.values()]))
    return Features(*levels)
