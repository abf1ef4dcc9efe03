import numpy as np
import pytest
import shapely
import torch
from shapely import affinity

from hub.shelves import Shelf
from training.learners.ground import Outline
from training.learners.tracing.blending import fit_blend, opinions
from training.learners.tracing.candidates import read_candidates, write_candidates
from training.learners.tracing.features import FINENESS, Features, stitch
from training.learners.tracing.grid import TILE, Grid, View, found_by, resolution_for
from training.learners.tracing.outlines import outline_of
from training.learners.tracing.tracer import iou

# One cell to a unit.
VIEW = View(0, 0, 16, 4)
CLICK = np.array([[30.0, 30.0]])
NOTHING = np.array([], dtype=object)


def chances_of(*shapes):
    return VIEW.mask(shapely.union_all(shapes)).astype(float)


@pytest.mark.parametrize("degrees", [0, 20, 45, 70])
def test_the_roof_under_the_click_comes_out_as_a_rectangle(degrees):
    roof = affinity.rotate(shapely.box(20, 24, 40, 36), degrees)
    outline = outline_of(chances_of(roof, shapely.box(2, 2, 12, 12)), CLICK, NOTHING)
    assert len(outline.exterior.coords) == 5
    assert outline.area == pytest.approx(outline.oriented_envelope.area)
    assert iou(outline, roof) > 0.9


def test_a_round_hut_stays_round():
    hut = shapely.Point(30, 30).buffer(6)
    outline = outline_of(chances_of(hut), CLICK, NOTHING)
    assert len(outline.exterior.coords) > 12
    assert iou(outline, hut) > 0.9


def test_an_outline_keeps_off_its_neighbour_and_stays_square():
    neighbour = shapely.box(37, 20, 50, 40)
    outline = outline_of(chances_of(shapely.box(20, 24, 40, 36)), CLICK, np.array([neighbour]))
    assert (outline & neighbour).area < 1e-6
    assert iou(outline, shapely.box(20, 24, 37, 36)) > 0.9


def test_bare_ground_has_no_outline():
    assert outline_of(np.zeros((64, 64)), CLICK, NOTHING).is_empty


def test_the_blend_learns_to_trust_whoever_is_right():
    roof, both = shapely.box(20, 24, 40, 36), shapely.box(20, 24, 60, 36)
    for masks, candidate in [(both, roof), (roof, both)]:
        seen = opinions(VIEW, CLICK[0], np.stack([chances_of(masks)] * 4), [Outline(candidate, 0, 0.8)])
        voted = seen @ fit_blend([seen], [VIEW.mask(roof)]) > 0
        assert (voted != VIEW.mask(roof)).sum() < 0.1 * roof.area


def test_features_are_stitched_across_tiles_without_a_seam():
    def numbered(west, south, tokens):
        """Each feature is its own position."""
        return Features(
            *(
                torch.cartesian_prod(
                    *(torch.arange(at * f, (at + tokens) * f) for at in (south, west))
                ).unflatten(0, (tokens * f, -1))
                for f in FINENESS
            )
        )

    stitched = stitch(View(-5, TILE - 3, 36, 1), lambda at: numbered(at[0] * TILE, at[1] * TILE, TILE))
    assert all(map(torch.equal, stitched, numbered(-5, TILE - 3, 36)))


def test_ground_that_is_made_ready_answers_every_click_on_it(tmp_path):
    grid, task = Grid(Shelf(tmp_path), "", 0.125), shapely.box(-31, 7, 45, 83)
    points = np.random.default_rng(0).uniform(task.bounds[:2], task.bounds[2:], (500, 2))
    needed = {place for point in points for place in grid.view_of(point[None]).places}
    assert needed <= set(grid.places_for(task))


def test_the_scale_follows_the_objects_but_not_every_small_change():
    assert resolution_for(45, 0.1) == 1
    assert resolution_for(56, 0.1, current=1) == 1
    assert resolution_for(90, 0.1, current=1) == 2
    assert resolution_for(4.5, 6) == 1


def test_a_tile_keeps_the_latest_champions_candidates_that_touch_it(tmp_path):
    grid, roof = Grid(Shelf(tmp_path), "", 0.125), Outline(shapely.box(40, 10, 55, 20), 0, 0.25)
    write_candidates(grid, (0, 0), 1, [])
    assert grid.lacking([(0, 0)], found_by(2)) == [(0, 0)]

    write_candidates(grid, (0, 0), 2, [roof, Outline(shapely.box(60, 10, 70, 20), 0, 0.9)])

    assert read_candidates(grid, (0, 0)) == (2, [roof])
    assert grid.lacking([(0, 0)], found_by(2)) == []
