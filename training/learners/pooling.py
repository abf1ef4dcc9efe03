"""Several places as one, so that a single model can learn from them all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from hub.geo.plane import Bounds
from training.learners.ground import Area, Examples, Pixels, polygonal

# In the pool every place is scaled so that its typical object is this wide, and laid this far from the next.
OBJECT_SIZE = 10.0
SPACING = 1e9


def object_size(shapes: Sequence[Area]) -> float:
    """The side of the typical object."""
    return float(np.median(np.sqrt(shapely.area(shapes))))


@dataclass(frozen=True)
class Place:
    pixels: Pixels
    examples: Examples


class Pool:
    """Pixels of all the places, side by side in a frame of their own."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.places = places
        self.scales = [OBJECT_SIZE / object_size(place.examples.shapes) for place in places]
        self.origins = [np.array(place.examples.known.bounds[:2]) for place in places]
        self.resolution = min(
            place.pixels.resolution * s for place, s in zip(places, self.scales, strict=True)
        )
        self.key = repr(
            [(p.pixels.key, s, *o) for p, s, o in zip(places, self.scales, self.origins, strict=True)]
        )

    def render(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        index = round(bounds[0] / SPACING)
        corners = (np.reshape(bounds, (2, 2)) - (index * SPACING, 0)) / self.scales[index] + self.origins[
            index
        ]
        return self.places[index].pixels.render(tuple(corners.ravel()), width, height)

    def examples(self, indexes: Sequence[int]) -> Examples:
        """The examples of these places, in the pool's frame."""
        shapes, classes, known = [], [], []
        for index in indexes:
            given = self.places[index].examples
            *moved, ground = self._moved([*given.shapes, given.known], index)
            shapes += moved
            classes += given.classes
            known.append(ground)
        return Examples(shapes, classes, polygonal(shapely.union_all(known)))

    def _moved(self, shapes: list[Area], index: int) -> list[Area]:
        origin, scale = self.origins[index], self.scales[index]
        moved = shapely.transform(shapes, lambda points: (points - origin) * scale + (index * SPACING, 0))
        return list(shapely.make_valid(moved, method="structure", keep_collapsed=False))
