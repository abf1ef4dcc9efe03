"""Telling neighbouring objects apart in the head's maps."""

import numpy as np
from scipy import ndimage
from skimage.morphology import h_maxima
from skimage.segmentation import watershed

from training.learners import head


def separate(maps: np.ndarray) -> np.ndarray:
    """Number each object's cells from 1, leaving 0 for background."""
    mask = maps[head.MASK] > 0.5
    height = ndimage.gaussian_filter(maps[head.DEPTH] - 0.5 * maps[head.EDGE], 0.7)
    seeds, _ = ndimage.label(h_maxima(height, 0.1) & mask, np.ones((3, 3)))
    return watershed(-height, seeds, mask=mask)
