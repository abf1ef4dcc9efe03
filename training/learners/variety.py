"""What a piece of ground looks like, and how much other ground looks unlike the examples."""

import numpy as np

from training.learners.embeddings import Embeddings, has_imagery
from training.learners.ground import Area
from training.learners.windows import PATCHES, Window

# Unfamiliar ground is further from every example than this share of them are from their nearest.
FAMILIAR_QUANTILE = 0.9


def appearance(embeddings: Embeddings, region: Area) -> np.ndarray:
    """A unit vector from one glance at the region: the mean of the encoder's features."""
    west, south, east, north = region.bounds
    features, image = embeddings[
        Window((west + east) / 2, (south + north) / 2, max(east - west, north - south))
    ]
    shown = has_imagery(image).numpy()
    step = len(shown) // PATCHES
    vector = features.numpy()[shown[::step, ::step]].sum(axis=0, dtype=np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1e-6)


def unfamiliar_share(examples: np.ndarray, others: np.ndarray) -> float:
    """Of the others, the share that looks like none of the examples. Needs at least two examples."""
    among = examples @ examples.T
    np.fill_diagonal(among, -1)
    least = np.quantile(among.max(axis=1), 1 - FAMILIAR_QUANTILE)
    return float(np.mean((others @ examples.T).max(axis=1) < least))
