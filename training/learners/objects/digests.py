"""Each thing is described once, and boiled down to a few hundred numbers that a retrain reads at once."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from scipy import linalg

from hub.progress import Progress, stage
from hub.shelves import write_atomically
from training.learners.objects.sources import Source, digest

if TYPE_CHECKING:
    from training.learners.encoder import Encoder

Arrays = dict[str, np.ndarray]
# Raise it when a description of the same pictures changes.
VERSION = "2"
WIDTH = 1024
SAMPLE = 3000
FARTHEST_DEVIATIONS = 5


@dataclass(frozen=True)
class Projection:
    """Onto the directions in which a project's things differ most. It owes nothing to labels."""

    mean: np.ndarray
    deviation: np.ndarray
    directions: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, weights: np.ndarray) -> Self:
        known = np.maximum(np.isfinite(features).sum(axis=0), 1).astype(np.float32)
        mean = np.nansum(features, axis=0) / known
        deviation = np.sqrt(np.nansum(np.square(features - mean), axis=0) / known) + 1e-3
        scale = np.sqrt(weights / weights.sum(), dtype=np.float32)
        standard = _standard(features, mean, deviation) * scale
        first = max(0, len(standard) - WIDTH)
        energies, mixes = linalg.eigh(standard @ standard.T, subset_by_index=(first, len(standard) - 1))
        directions = standard.T @ mixes / np.sqrt(energies.clip(1e-3))
        return cls(mean, deviation, (directions * scale[:, None]).astype(np.float16))


def _standard(features: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    return np.nan_to_num((features - mean) / deviation, copy=False).clip(
        -FARTHEST_DEVIATIONS, FARTHEST_DEVIATIONS
    )


class Digests:
    """Kept in a folder that anyone may trim. The encoder is loaded only for what is not there."""

    def __init__(self, folder: Path, encoder_key: str, encoder: Callable[[], "Encoder"]) -> None:
        self.folder, self.encoder_key, self.encoder = folder, encoder_key, encoder

    def projection(self, source: Source, progress: Progress) -> Projection:
        def fit() -> Arrays:
            lots = source.lots()
            np.random.default_rng(0).shuffle(lots)
            enough = int(np.searchsorted(np.cumsum([len(lot) for lot in lots]), SAMPLE)) + 1
            found = list(self._described(source, lots[:enough], progress))
            features = np.concatenate([each["features"] for each in found], dtype=np.float32)
            return vars(Projection.fit(features[:SAMPLE], found[0]["weights"]))

        return Projection(**self._kept(["projection", source.key(range(len(source)))], fit))

    def of(self, source: Source, projection: Projection, progress: Progress) -> np.ndarray:
        """(thing, number), with NaN for things that no picture shows."""

        def project() -> Arrays:
            lots, directions = source.lots(), projection.directions.astype(np.float32)
            rows = np.full((len(source), directions.shape[1]), np.nan, np.float16)
            for lot, found in zip(lots, self._described(source, lots, progress), strict=True):
                features = found["features"].astype(np.float32)
                rows[lot] = _standard(features, projection.mean, projection.deviation) @ directions
                rows[np.compress(np.isnan(features[:, 0]), lot)] = np.nan
            return {"rows": rows}

        identity: list[str | bytes] = ["digests", source.key(range(len(source))), projection.mean.tobytes()]
        return self._kept(identity, project)["rows"].astype(np.float32)

    def with_projection(self, source: Source, progress: Progress) -> tuple[np.ndarray, Projection]:
        share = min(1, SAMPLE / len(source))
        projection = self.projection(source, stage(progress, 0, share))
        return self.of(source, projection, stage(progress, share, 1)), projection

    def lot_path(self, source: Source, lot: Sequence[int]) -> Path:
        return self._path([source.key(lot)])

    def describe(self, source: Source, lots: list[list[int]]) -> Iterator[Arrays]:
        from training.learners.hardware import side_by_side
        from training.learners.objects.describing import describe

        encoder = self.encoder()

        def one(lot: list[int]) -> Arrays:
            def make() -> Arrays:
                parts = describe(source, lot, encoder)
                weights = [np.full(each.shape[1], weight / each.shape[1]) for each, weight in parts]
                return {
                    "features": np.concatenate([each for each, _ in parts], axis=1, dtype=np.float16),
                    "weights": np.concatenate(weights, dtype=np.float32),
                }

            return self._kept([source.key(lot)], make)

        return side_by_side(one, lots)

    def _described(self, source: Source, lots: list[list[int]], progress: Progress) -> Iterator[Arrays]:
        # A few at a time, so that memory stays level and Cancel is heard.
        for start in range(0, len(lots), 32):
            progress(start / len(lots), "Looking at each footprint")
            yield from self.describe(source, lots[start : start + 32])

    def _path(self, identity: Sequence[str | bytes]) -> Path:
        return self.folder / f"{digest([VERSION, self.encoder_key, *identity])}.safetensors"

    def _kept(self, identity: Sequence[str | bytes], make: Callable[[], Arrays]) -> Arrays:
        path = self._path(identity)
        with suppress(OSError, SafetensorError):
            os.utime(path)
            return load_file(path)
        arrays = {name: np.ascontiguousarray(each) for name, each in make().items()}
        # A trimmed folder or a full disk costs only time.
        with suppress(OSError):
            write_atomically(path, save(arrays))
        return arrays
