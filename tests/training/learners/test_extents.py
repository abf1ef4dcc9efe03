"""Lines and areas from given maps, with no network."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.progress import silent
from training.learners import areas, lines
from training.learners.ground import Examples, Outline

WHOLE = shapely.box(-60, -60, 60, 60)


class Painted:
    """A field that answers as it would be taught."""

    cell = 1.25

    def __init__(self, method, shape):
        self.method, self.shape = method, shape

    def read(self, extent, heartbeat):
        xs, ys = (np.mgrid[extent.south : extent.north, extent.west : extent.east][::-1] + 0.5) * self.cell
        return np.array([self.method.draw(self.shape, xs, ys, self.cell), np.zeros_like(xs)], np.float32)

    def find(self, region):
        return [each.shape for each in self.method.find(self, region, self.method.CUTOFF, silent)]


@settings(max_examples=5)
@given(st.floats(-20, 20), st.floats(0, 180))
def test_a_crossroads_is_one_junction_with_gaps_closed_and_lines_meet_across_a_border(border, angle):
    cross = shapely.MultiLineString([[(-120, 0), (30, 0)], [(42, 0), (120, 0)], [(0, -120), (0, 120)]])
    field = Painted(lines, shapely.affinity.rotate(cross, angle, (0, 0)))

    found = field.find(WHOLE)
    assert len(found) == 4
    assert len(set.intersection(*({line.coords[0], line.coords[-1]} for line in found))) == 1

    halves = [field.find(shapely.box(west, -60, east, 60)) for west, east in [(-60, border), (border, 60)]]
    left, right = (
        sorted(y for line in half for x, y in line.coords if abs(x - border) < 1e-6) for half in halves
    )
    assert set(np.round(left, 6)) == set(np.round(right, 6)) != set()


@settings(max_examples=5)
@given(st.floats(-20, 20), st.floats(30, 50))
def test_a_region_keeps_its_hole_has_few_corners_and_is_the_same_in_halves(border, radius):
    ring = shapely.Point(3, 2).buffer(radius) - shapely.Point(0, 0).buffer(12)
    field = Painted(areas, ring)

    (whole,) = field.find(WHOLE)
    assert len(whole.interiors) == 1
    assert shapely.get_num_coordinates(whole) < 90
    assert (whole ^ ring).area < 0.05 * ring.area

    halves = [field.find(shapely.box(west, -60, east, 60)) for west, east in [(-60, border), (border, 60)]]
    assert (shapely.union_all([*halves[0], *halves[1]]) ^ whole).area < 1e-6


@pytest.mark.parametrize("method", [lines, areas])
def test_a_speck_is_nothing(method):
    assert Painted(method, shapely.box(0, 0, 1, 1)).find(WHOLE) == []


def test_a_roundabout_alone_is_one_closed_line():
    (found,) = Painted(lines, shapely.Point(0, 0).buffer(20).exterior).find(WHOLE)
    assert found.is_closed


def test_scores_are_by_length_or_area_on_known_ground():
    road, drawn = shapely.LineString([(-99, 0), (99, 0)]), shapely.LineString([(-99, 3), (0, 3), (0, 64)])
    scores = lines.score([Outline(drawn, 0, 1)], Examples([road], [0], WHOLE, "line"))
    assert (scores["precision"], scores["recall"]) == pytest.approx((61 / 117, 62.6 / 120), abs=0.01)

    lake, drawn = shapely.box(0, 0, 99, 10), shapely.box(30, 0, 99, 20)
    scores = areas.score([Outline(drawn, 0, 1)], Examples([lake], [0], WHOLE, "area"))
    assert (scores["iou"], scores["precision"], scores["recall"]) == pytest.approx((1 / 3, 0.5, 0.5))
