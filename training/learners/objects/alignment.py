"""Making two pictures of one place comparable. Each is RGBA, as uint8 (y, x, 4)."""

import numpy as np
from scipy import fft, ndimage

# Deliveries often pad a scene with black, and mark no nodata. JPEG leaves it a few levels above zero.
BLACK = 6
# A match must stand this many deviations above the other shifts. Flooded or burnt ground often gives none.
CLEAR_PEAK = 3.5
FEWEST_PIXELS = 1000


def shows_ground(picture: np.ndarray) -> np.ndarray:
    red, green, blue, alpha = np.moveaxis(picture, -1, 0)
    return (alpha > 127) & (np.maximum(np.maximum(red, green), blue) > BLACK)


def displacement(moved: np.ndarray, fixed: np.ndarray, reach: int) -> np.ndarray:
    """How many pixels right and down things lie in `moved`, up to `reach`. Zero if it is not clear."""
    spectrum = fft.rfft2(_edges(moved)) * np.conj(fft.rfft2(_edges(fixed)))
    # Partly whitened, so that roofs and kerbs count for more than the edge of a wood.
    spectrum /= np.sqrt(np.abs(spectrum)) + 1e-6
    shifts = np.arange(-reach, reach + 1)
    fits = fft.irfft2(spectrum)[np.ix_(shifts, shifts)]
    row, column = np.unravel_index(fits.argmax(), fits.shape)
    is_clear = fits.max() - fits.mean() > CLEAR_PEAK * fits.std() and max(abs(shifts[[row, column]])) < reach
    return shifts[[column, row]] * is_clear


def evened(picture: np.ndarray, like: np.ndarray) -> np.ndarray:
    """The picture with the other's histogram in each band, taken where both show ground."""
    ours, theirs = picture[::3, ::3], like[::3, ::3]
    common = shows_ground(ours) & shows_ground(theirs)
    if common.sum() < FEWEST_PIXELS:
        return picture
    result, shown = picture.copy(), shows_ground(picture)
    for band in range(3):
        own, wanted = (np.bincount(each[..., band][common], minlength=256) for each in (ours, theirs))
        levels = np.searchsorted(wanted.cumsum(), own.cumsum() - own / 2).clip(BLACK + 1, 255)
        result[..., band] = levels.astype(np.uint8)[picture[..., band]] * shown
    return result


def _edges(picture: np.ndarray) -> np.ndarray:
    grey = ndimage.uniform_filter(picture[..., 1].astype(np.float32), 3)
    down, across = np.gradient(grey)
    strength = np.sqrt(np.sqrt(down * down + across * across))
    # The rim of the imagery is the strongest edge of all, and says nothing of the ground.
    inner = ndimage.minimum_filter(shows_ground(picture), 11)
    return (strength - strength[inner].mean()) * inner if inner.any() else np.zeros_like(strength)
