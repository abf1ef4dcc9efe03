from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage
from shapely import Polygon, affinity

from training.learners.squaring import Plan, circle, fit
from training.learners.walls import settle

angles, sides = st.floats(-np.pi, np.pi), st.floats(8, 36)
steady = settings(derandomize=True, deadline=None)


def turned(shape, angle):
    return affinity.translate(affinity.rotate(shape, angle, (0, 0), use_radians=True), 60, 60)


def blob(shape):
    ys, xs = np.indices((120, 120)) + 0.5
    return shapely.contains_xy(shape, xs, ys)


def iou(one, other):
    return one.intersection(other).area / one.union(other).area


def corners(shape):
    spans = np.diff(shapely.get_coordinates(shape.exterior) @ (1, 1j))
    return np.abs(np.angle(spans / np.roll(spans, 1), deg=True))


@steady
@given(sides, sides, angles)
def test_a_rectangle_comes_back_with_four_square_corners(width, height, angle):
    roof = turned(shapely.box(0, 0, width, height), angle)
    outline = fit(blob(roof), angle).shape
    assert corners(outline) == pytest.approx([90] * 4)
    assert iou(outline, roof) > 0.8


@steady
@given(angles)
def test_a_wing_is_kept(angle):
    roof = turned(shapely.box(0, 0, 30, 12).union(shapely.box(0, 0, 12, 26)), angle)
    outline = fit(blob(roof), angle).shape
    assert corners(outline) == pytest.approx([90] * 6)
    assert iou(outline, roof) > 0.88


@steady
@given(arrays(bool, (7, 7)).filter(np.any), angles)
def test_any_blob_gives_a_valid_outline(cells, angle):
    parts, _ = ndimage.label(cells)
    outline = fit(np.kron(parts == 1, np.ones((2, 2), bool)), angle).shape
    assert isinstance(outline, Polygon)
    assert outline.is_valid
    assert outline.area > 0


def test_a_wedge_is_not_forced_square():
    roof = Polygon([(10, 10), (50, 10), (30, 40)])
    outline = fit(blob(roof), 0).shape
    assert len(corners(outline)) <= 4
    assert iou(outline, roof) > 0.9


def test_a_circle_keeps_its_place_and_size():
    hut = shapely.Point(40, 30).buffer(9)
    assert iou(circle(blob(hut)).shape, hut) > 0.95


@steady
@given(st.floats(-1.2, 0.7), st.floats(-0.03, 0.03), angles)
def test_walls_that_nearly_meet_are_shared(gap, skew, angle):
    first = Plan(turned(shapely.box(-12, 0, 0, 14), angle), angle)
    second = Plan(
        turned(affinity.rotate(shapely.box(gap, 2, 12, 12), skew, use_radians=True), angle), angle + skew
    )
    outline = settle(second, [first]).shape
    assert corners(outline) == pytest.approx([90] * 4)
    assert outline.intersection(first.shape.buffer(0.001)).area == pytest.approx(10 * 0.001, rel=0.01)


def test_an_alley_stays_open():
    second = Plan(shapely.box(2, 0, 12, 10), 0)
    assert settle(second, [Plan(shapely.box(-10, 0, 0, 10), 0)]).shape.equals(second.shape)


@steady
@given(st.lists(st.tuples(st.floats(0, 40), st.floats(0, 40), sides, sides, angles), min_size=2, max_size=6))
def test_settled_outlines_are_square_and_never_overlap(roofs):
    settled = []
    for x, y, width, height, angle in roofs:
        shape = affinity.rotate(shapely.box(x, y, x + width, y + height), angle, use_radians=True)
        plan = settle(Plan(shape, angle), settled)
        if not plan.shape.is_empty:
            assert plan.shape.is_valid
            assert corners(plan.shape) == pytest.approx(90, abs=6)
            settled.append(plan)
    for one, other in combinations(settled, 2):
        assert one.shape.intersection(other.shape.buffer(-1e-5)).area < 1e-5
