import dataclasses

import numpy as np
import shapely

from hub.footprints.osm.rings import Way
from hub.footprints.osm.stream import Ways
from hub.footprints.spool import Spool
from hub.footprints.storing import Rows
from hub.geo.bulk import Packed

CORNERS = [(85.123456789012345, 0.1 + 0.2), (np.nan, np.nan)]


def test_items_come_back_exactly_and_in_any_order():
    for item in [
        Way(2**62, {"name": "नमस्ते\0"}, [1, 2], CORNERS),
        Ways(np.array([7]), np.array(["a=é"], object), np.array([2]), np.array([1, 2]), np.array(CORNERS)),
        Rows(["way/1"], Packed.of(np.array([shapely.box(0, 0, 1, 1)])), [("{}", "{}", "")]),
    ]:
        with Spool[type(item)]() as spool:
            spool.add(item)
            first = spool[0]
            second = spool[spool.add(item)]
        np.testing.assert_equal(dataclasses.astuple(first), dataclasses.astuple(item))
        assert repr(second) == repr(item)
