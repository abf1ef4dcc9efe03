"""Where a storm's track comes closest to a place."""

from dataclasses import dataclass

import numpy as np

from hub.attachments.kinds.storms import LAT, LON, PRESSURE, TIME, WIND

# Pairs of a place and a leg of the track that are worked on at once.
PAIRS = 500_000


@dataclass(frozen=True)
class Approach:
    """An array each, with one value for each place."""

    km: np.ndarray
    is_right: np.ndarray
    """It lies to the right of someone who travels with the storm."""
    time: np.ndarray
    wind: np.ndarray
    pressure: np.ndarray


def closest_approach(fixes: np.ndarray, lonlat: np.ndarray) -> Approach:
    """The storm follows a great circle from fix to fix. Distances are on the ellipsoid."""
    from pyproj import Geod

    corners, points = _on_sphere(fixes[:, [LON, LAT]]), _on_sphere(lonlat)
    normals = np.cross(corners[:-1], corners[1:])
    sines = np.linalg.norm(normals, axis=1)
    legs = np.flatnonzero(sines > 1e-9)
    starts, lefts = corners[legs], normals[legs] / sines[legs, None]
    aheads, lengths = (
        np.cross(lefts, starts),
        np.arctan2(sines[legs], (starts * corners[legs + 1]).sum(axis=1)),
    )

    best, angle = np.empty(len(points), int), np.empty(len(points))
    step = max(1, PAIRS // len(legs))
    for at in range(0, len(points), step):
        x, y = points[at : at + step] @ starts.T, points[at : at + step] @ aheads.T
        # Measured from the leg's middle, so that a place on the far side of the Earth gets the nearer end.
        along = np.clip(
            (np.arctan2(y, x) - lengths / 2 + np.pi) % (2 * np.pi) - np.pi + lengths / 2, 0, lengths
        )
        best[at : at + step] = chosen = (x * np.cos(along) + y * np.sin(along)).argmax(axis=1)
        angle[at : at + step] = along[np.arange(len(chosen)), chosen]

    x, y, z = (starts[best] * np.cos(angle)[:, None] + aheads[best] * np.sin(angle)[:, None]).T
    eye = np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))
    share = (angle / lengths[best])[:, None]
    first, last = fixes[legs[best]], fixes[legs[best] + 1]
    # At a fix itself, an unknown value at the leg's other end does not matter.
    between = np.where(share == 0, first, np.where(share == 1, last, first + share * (last - first)))
    return Approach(
        km=np.asarray(Geod(ellps="WGS84").inv(*(each.tolist() for each in (*eye, *lonlat.T)))[2]) / 1000,
        is_right=(points * lefts[best]).sum(axis=1) < 0,
        time=between[:, TIME],
        wind=between[:, WIND],
        pressure=between[:, PRESSURE],
    )


def _on_sphere(lonlat: np.ndarray) -> np.ndarray:
    lon, lat = np.radians(lonlat.T)
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
