"""From a thing's pictures to a long row of numbers. Importing this module loads torch."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import shapely
import torch
from PIL import Image, ImageOps
from scipy import ndimage

from training.learners.encoder import Encoder
from training.learners.objects.alignment import shows_ground
from training.learners.objects.sources import CLOSE, PLANS, Overhead, Photos, Source
from training.learners.objects.views import Sheet, View
from training.learners.transformer import PATCH

# The last three blocks add nothing that tells one roof from another.
DEPTH = 9
BATCH = 12
PHOTO_PATCHES = 16
COLOUR_SIDE, COLOUR_WEIGHT = 48, 1
QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
LEAST_SHOWN = 0.35

# Features (thing, number), NaN where there is no picture, with their weight.
Part = tuple[np.ndarray, float]


def describe(source: Source, rows: Sequence[int], encoder: Encoder) -> list[Part]:
    with torch.inference_mode():
        if isinstance(source, Photos):
            return [(np.stack([_photos(source.paths[row], encoder) for row in rows]), 1)]
        return _overhead(source, source.shapes[list(rows)], encoder)


def _overhead(source: Overhead, shapes: np.ndarray, encoder: Encoder) -> list[Part]:
    sheet_at = cache(partial(Sheet, source.scene))

    def cut(view: View, shape: shapely.Geometry, size: int) -> np.ndarray:
        return sheet_at(view.place(shape, source.scene.pixels.resolution)).cut(view, shape, size)

    plan, parts = PLANS[source.plan], []
    has_before = any(glance.view.is_before for glance in plan)
    close_before = View(CLOSE.growth, CLOSE.metres, is_before=True)
    colours, shown = [], []
    for shape in shapes:
        mask = CLOSE.mask(shape, COLOUR_SIDE)
        pictures = [cut(view, shape, COLOUR_SIDE) for view in [CLOSE, close_before][: 1 + has_before]]
        shown.append(
            [np.average(shows_ground(each), weights=mask + 1e-9) >= LEAST_SHOWN for each in pictures]
        )
        colours.append(_colours(pictures, mask > mask.max() / 2, all(shown[-1])))
    is_shown = np.array(shown)

    for glance in plan:
        pooled = []
        for start in range(0, len(shapes), BATCH):
            batch = shapes[start : start + BATCH]
            images = np.stack([cut(glance.view, shape, glance.patches * PATCH)[..., :3] for shape in batch])
            masks = np.stack([glance.view.mask(shape, glance.patches) for shape in batch])
            pooled.append(_pooled(_patches(images, encoder), torch.from_numpy(masks), glance.has_spread))
        features = np.concatenate(pooled)
        features[~is_shown[:, int(glance.view.is_before)]] = np.nan
        parts.append((features, glance.weight))
    parts.append((np.stack(colours), COLOUR_WEIGHT))
    for features, _ in parts:
        features[~is_shown[:, 0]] = np.nan
    return parts


def _patches(images: np.ndarray, encoder: Encoder) -> torch.Tensor:
    return encoder.embed(torch.from_numpy(images), DEPTH).to("cpu", torch.float32).flatten(1, 2)


def _pooled(patches: torch.Tensor, masks: torch.Tensor, has_spread: bool) -> np.ndarray:
    """The mean on the footprint, and round it."""
    regions = torch.stack([masks, 1 - masks], dim=1).flatten(2) + 1e-4
    regions /= regions.sum(dim=2, keepdim=True)
    means = regions @ patches
    if has_spread:
        spread = (regions[:, :1] @ patches.square() - means[:, :1].square()).clamp(min=0).sqrt()
        means = torch.cat([means, spread], dim=1)
    return means.flatten(1).numpy()


def _colours(pictures: list[np.ndarray], mask: np.ndarray, both_shown: bool) -> np.ndarray:
    """Tints, to which the encoder is nearly blind, and grain, with how they changed."""
    planes, numbers = np.stack([_planes(each) for each in pictures]), []
    for region in (mask, ~mask):
        values = planes[:, :, region if region.any() else ~region]
        levels = np.sort(values)[..., np.rint(QUANTILES * (values.shape[-1] - 1)).astype(int)]
        numbers.append(levels[0].ravel())
        if len(pictures) == 2:
            later, earlier = values - values.mean(axis=-1, keepdims=True)
            likeness = (later * earlier).mean(axis=-1) / (later.std(axis=-1) * earlier.std(axis=-1) + 1e-6)
            change = np.concatenate([(levels[0] - levels[1]).ravel(), likeness])
            numbers.append(change if both_shown else change * np.nan)
    return np.concatenate(numbers)


def _planes(picture: np.ndarray) -> np.ndarray:
    red, green, blue = np.moveaxis(picture[..., :3].astype(np.float32), -1, 0)
    light = (red + green + blue) / 3
    grain = np.log1p([np.hypot(*np.gradient(light)), np.abs(ndimage.laplace(light))])
    return np.stack([light, (red - blue) / (light + 20), (red - green) / (light + 20), *grain])


def _photos(paths: Sequence[Path], encoder: Encoder) -> np.ndarray:
    """The mean of each photo's lower and upper half, since a soft storey is at the bottom."""
    side, images = PHOTO_PATCHES * PATCH, []
    for path in paths:
        with Image.open(path) as photo:
            images.append(np.asarray(ImageOps.pad(photo.convert("RGB"), (side, side))))
    lower = (torch.arange(PHOTO_PATCHES) >= PHOTO_PATCHES // 2)[:, None].expand(
        len(images), -1, PHOTO_PATCHES
    )
    return _pooled(_patches(np.stack(images), encoder), lower.float(), has_spread=True).mean(axis=0)
