import itertools
from collections import Counter

import numpy as np
import pytest
import rasterio
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hub.errors import Conflict, HubError
from hub.geo.plane import grown, tile_bounds, to_lonlat
from hub.geo.polygons import repaired, without_slivers
from labeling.tasks import grid
from labeling.tasks.claims import in_serving_order
from labeling.tasks.planning import make_tasks
from labeling.tasks.splits import draw_blocks
from tests.play import box_in, new_project, task_at


@st.composite
def areas(draw, lon=85.5, lat=27.6):
    corners = draw(
        st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=3, max_size=7, unique=True)
    )
    return repaired(shapely.Polygon([(lon + x * 5e-5, lat + y * 5e-5) for x, y in corners]))


@settings(max_examples=40)
@given(areas(), areas())
def test_pieces_cover_the_ground_once_and_keep_to_one_side_of_the_test_area(ground, test_area):
    pieces = grid.cut(ground, 19, test_area)
    union = shapely.union_all([piece.shape for piece in pieces])
    assert sum(piece.shape.area for piece in pieces) == pytest.approx(union.area if pieces else 0, abs=1e-15)
    assert grown(ground - union if pieces else ground, -1.01).is_empty
    for piece in pieces:
        assert (piece.shape - to_lonlat(shapely.box(*tile_bounds(19, piece.x, piece.y)))).area < 1e-15
        assert (piece.shape & test_area).area == pytest.approx(
            piece.shape.area * piece.in_test_area, abs=1e-14
        )


@settings(max_examples=25)
@given(areas(), areas())
def test_the_descent_gives_what_cutting_every_tile_would(outline, hole):
    ground = grown(outline, 80) - hole
    assume(not ground.is_empty)
    pieces = {(piece.x, piece.y): piece.shape for piece in grid.cut(ground, 20)}
    for x, y in itertools.product(
        *(range(min(each) - 1, max(each) + 2) for each in zip(*pieces, strict=True))
    ):
        wanted = without_slivers(to_lonlat(shapely.box(*tile_bounds(20, x, y))) & ground)
        assert ((x, y) in pieces) != wanted.is_empty
        assert wanted.is_empty or (wanted ^ pieces[x, y]).area < 1e-15


def test_a_thin_area_is_refused_by_its_tiles_though_its_size_is_small(monkeypatch):
    monkeypatch.setattr(grid, "MOST_TASKS", 1000)
    with pytest.raises(HubError, match="more than 1,000 tasks"):
        grid.cut(shapely.box(0, 0, 10, 2e-5), 19)


def test_an_edge_that_nearly_follows_the_tiles_makes_no_slivers():
    west, south, *_ = tile_bounds(19, 1000, 200_003)
    *_, east, north = tile_bounds(19, 1003, 200_000)
    ground = shapely.transform(to_lonlat(shapely.box(west, south, east, north)), lambda xy: xy.round(7))
    assert len(grid.cut(ground, 19)) == 16


def test_too_many_tasks_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MOST_TASKS", 1000)
    with pytest.raises(HubError, match="more than 1,000 tasks"):
        grid.cut(shapely.box(0, 0, 40, 40), 19)


def pieces(side):
    return [grid.Piece(x, y, None, False) for x in range(side) for y in range(side)]


def test_blocks_of_neighbours_are_drawn_80_10_10():
    blocks = draw_blocks(pieces(40), "seed")
    assert Counter(block.split for block in blocks) == {"train": 80, "validation": 10, "test": 10}
    assert all(len({(piece.x // 4, piece.y // 4) for piece in block.pieces}) == 1 for block in blocks)
    assert blocks != draw_blocks(pieces(40), "another")


@given(st.integers(1, 12))
def test_any_project_has_ground_to_train_on(side):
    splits = {block.split for block in draw_blocks(pieces(side), "seed")}
    assert splits == ({"train"} if side == 1 else {"train", "validation", "test"})


def test_a_given_test_area_replaces_the_test_blocks(project, town):
    test_area = box_in(task_at(project, 0, 2), 0, 0, 110, 50)
    cut = new_project("cut", town / "image.tif", test_area=test_area)
    held = shapely.union_all([task.geometry for task in cut.tasks.filter(split="test")])
    assert held.symmetric_difference(test_area).area < 1e-4 * test_area.area
    assert cut.tasks.count() == 14
    assert cut.tasks.filter(split="validation").exists()
    assert in_serving_order(cut.tasks.all()).first().split == "train"


def test_splits_are_permanent(project):
    with pytest.raises(Conflict, match="permanent"):
        make_tasks(project)


def test_areas_that_cannot_work_are_refused(project, town):
    with pytest.raises(HubError, match="does not overlap the imagery"):
        new_project("far", town / "image.tif", area=shapely.box(9, 9, 10, 10))
    with pytest.raises(HubError, match="nothing to train on"):
        new_project("all-test", town / "image.tif", test_area=project.area)


def test_tasks_on_both_sides_of_the_antimeridian(db, tmp_path):
    transform = rasterio.Affine(1, 0, 819_400, 0, -1, 8_140_400)
    with rasterio.open(
        tmp_path / "fiji.tif", "w", "GTiff", 900, 900, 3, "EPSG:32760", transform, "uint8"
    ) as file:
        file.write(np.full((3, 900, 900), 90, np.uint8))
    area = repaired(
        shapely.Polygon([(179.998, -16.802), (-179.998, -16.802), (-179.998, -16.798), (179.998, -16.798)])
    )
    project = new_project("fiji", tmp_path / "fiji.tif", area=area)
    assert project.area_km2 == pytest.approx(0.19, abs=0.005)
    assert {task.geometry.centroid.x > 0 for task in project.tasks.all()} == {True, False}
    assert project.tasks.count() < 60
