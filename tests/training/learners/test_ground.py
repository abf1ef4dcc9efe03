import subprocess
import sys

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.training.learners.village import box
from training.learners.ground import HELD_OUT_SIDE, Examples, hold_out, square

places, sides = st.integers(-200, 200), st.integers(10, 150)
grounds = st.lists(
    st.builds(lambda x, y, w, h: box(x, y, x + w, y + h), places, places, sides, sides),
    min_size=1,
    max_size=4,
)


def built_on(pieces):
    houses = [piece.centroid.buffer(3) for piece in pieces]
    return Examples(houses, list(range(len(houses))), shapely.union_all(pieces))


@settings(derandomize=True, deadline=None)
@given(grounds)
def test_holding_out_divides_the_ground_and_leaves_something_to_learn(pieces):
    examples = built_on(pieces)
    training, validation = hold_out(examples)

    assert training.shapes
    assert training.known.intersection(validation.known).area == pytest.approx(0, abs=1e-3)
    assert training.known.area + validation.known.area == pytest.approx(examples.known.area)
    for part in (training, validation):
        assert part.shapes == [examples.shapes[index] for index in part.classes]
    assert {*training.classes, *validation.classes} == {*examples.classes}


@settings(derandomize=True, deadline=None)
@given(grounds, grounds)
def test_ground_that_was_trained_on_is_not_held_out_later(first, more):
    earlier, held_out = hold_out(built_on(first))
    _, later = hold_out(built_on(first + more))
    if not held_out.known.is_empty:
        assert earlier.known.intersection(later.known).area == pytest.approx(0, abs=1e-3)


def test_a_seventh_of_wide_ground_is_held_out():
    examples = built_on([box(0, 0, 1000, 1000), box(0, 0, 100, 100)])
    assert hold_out(examples)[1].known.area / examples.known.area == pytest.approx(1 / 7, abs=0.01)


def test_a_lone_building_in_a_held_out_window_is_learned_from():
    examples = built_on([square(7, 0, HELD_OUT_SIDE)])
    training, validation = hold_out(examples)
    assert training == examples
    assert validation.known.is_empty


def test_geometry_and_scoring_do_not_load_torch():
    code = "import sys, training.learners.scoring, training.learners.errors; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
