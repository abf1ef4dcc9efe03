import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import affinity

from tests.training.learners.village import SOUTH, WEST, box
from training.learners.ground import Examples, Outline
from training.learners.scoring import Score, score

HOUSES = [box(x, y, x + 8, y + 8) for x in range(0, 50, 10) for y in range(0, 50, 10)]
points = st.tuples(st.floats(WEST - 5, WEST + 55), st.floats(SOUTH - 5, SOUTH + 55))
ragged = st.lists(
    st.builds(lambda xy, r: shapely.Point(xy).buffer(r), points, st.floats(1, 20)), min_size=1, max_size=5
)


def outlines(*shapes):
    return [Outline(shape, 0, 1.0) for shape in shapes]


def examples(shapes, known):
    return Examples(shapes, [0] * len(shapes), known)


@settings(derandomize=True, deadline=None)
@given(ragged, st.floats(-1, 1), st.floats(-1, 1))
def test_good_outlines_make_no_errors_however_ragged_the_ground(patches, east, north):
    known = shapely.union_all(patches)
    drawn = outlines(*(affinity.translate(house, east, north) for house in HOUSES))
    result = score(drawn, examples(HOUSES, known).within(known))
    assert result.matched == result.predicted == result.true


def test_a_shape_is_matched_once():
    result = score(outlines(HOUSES[0], HOUSES[0]), examples(HOUSES[:4], box(0, 0, 50, 50)))
    assert result == Score(f1=1 / 3, precision=0.5, recall=0.25, true=4, predicted=2, matched=1)


def test_merged_neighbours_match_neither():
    assert score(outlines(box(0, 0, 8, 18)), examples(HOUSES[:2], box(0, 0, 50, 50))).matched == 0


def test_a_stray_outline_counts_only_on_known_ground():
    assert score(outlines(box(1, 1, 5, 5), box(9, 1, 15, 5)), examples([], box(0, 0, 10, 10))).predicted == 1


def test_nothing_scores_zero():
    assert score([], examples([], shapely.MultiPolygon())) == Score(0, 0, 0, 0, 0, 0)
