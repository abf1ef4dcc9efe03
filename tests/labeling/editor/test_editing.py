import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from tests.labeling.editor.screen import PHONE


@pytest.fixture
def row(add_footprints):
    """Two that share a wall, and one apart. Every test here edits among them, with snapping on."""
    return add_footprints((20, 20), (28, 20), (50, 20))


def test_a_moved_shape_snaps_by_its_corner(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((53, 23))
    editor.drag((52, 22), (38.3, 22.3))

    moved = editor.submit()[2]

    assert editor.has_corners(moved.geometry, (36, 20), (44, 20), (44, 28), (36, 28), within=0.02)


def test_a_wall_is_pushed_up_to_a_neighbour_and_stays_square(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((32, 24))
    editor.drag((36, 22), (49.6, 25))

    assert editor.has_corners(
        editor.submit()[1].geometry, (28, 20), (50, 20), (50, 28), (28, 28), within=0.02
    )


def test_a_shape_turns_by_its_handle(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((54, 24))
    editor.drag((54, 31.4), (62, 32))

    reach = 32**0.5
    assert editor.has_corners(
        editor.submit()[2].geometry, (54 - reach, 24), (54, 24 - reach), (54 + reach, 24), (54, 24 + reach)
    )


def test_copies_land_under_the_mouse_and_are_the_mappers_own(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((54, 24))
    editor.keys("Control+c")
    for place, key in [((20, 50), "Control+v"), ((40, 50), "Control+d")]:
        editor.page.mouse.move(*editor.pixel(place))
        editor.keys(key)

    *_, pasted, duplicated = editor.submit()

    assert editor.has_corners(pasted.geometry, (16, 46), (24, 46), (24, 54), (16, 54))
    assert editor.has_corners(duplicated.geometry, (36, 46), (44, 46), (44, 54), (36, 54))
    assert {(each.origin, each.footprint) for each in (pasted, duplicated)} == {("drawn", None)}


def test_a_line_splits_a_shape_into_pieces_that_share_a_wall(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((32, 24))
    editor.press("Split")
    editor.click((28.3, 23), (36.3, 23))

    pieces = [each for each in editor.submit() if each.footprint == row[1]]

    south, north = sorted((editor.in_metres(each.geometry) for each in pieces), key=shapely.area)
    assert (south.area, north.area) == pytest.approx((24, 40), abs=1.5)
    assert south.buffer(0.002).intersection(north.exterior).length == pytest.approx(8, abs=0.05)
    assert {each.licence for each in pieces} == {"ODbL-1.0"}


def test_a_hole_is_stored(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((54, 24))
    editor.press("Hole")
    editor.click((52, 22), (56, 22), (56, 26), (52, 26), (52, 22))

    shape = editor.submit()[2].geometry

    assert editor.has_corners(shapely.Polygon(*shape.interiors), (52, 22), (56, 22), (56, 26), (52, 26))
    assert shape.envelope.hausdorff_distance(row[2].geometry) < 1e-8


def test_shapes_that_touch_merge_and_others_do_not(open_editor, mapper, task, row):
    editor = open_editor(mapper)
    editor.keys("k")
    editor.holding("Shift", editor.drag, (15, 15), (60, 32))
    editor.shows("3 shapes are selected")
    editor.press("Merge")
    editor.shows("Only shapes that touch")
    editor.holding("Shift", editor.click, (54, 24))
    editor.keys("c")

    merged, _ = editor.submit()

    assert editor.has_corners(merged.geometry, (20, 20), (36, 20), (36, 28), (20, 28), within=0.02)
    assert task.latest.gone == []


def test_a_finger_selects_several_and_moves_them(open_editor, mapper, row):
    editor = open_editor(mapper, **PHONE)
    editor.button("Keep all").tap()
    editor.button("Several").tap()
    editor.swipe(editor.pixel((15, 15)), editor.pixel((40, 32)))
    editor.swipe(editor.pixel((24, 24)), editor.pixel((24, 44)))

    corners = [editor.in_metres(each.geometry).bounds[:2] for each in editor.submit()]

    assert np.allclose(corners, [(20, 40), (28, 40), (50, 20)], atol=0.4)


def test_undo_and_redo_go_all_the_way(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.click((54, 24))
    editor.keys(*["Shift+ArrowUp"] * 120, *["Control+z"] * 120)
    expect(editor.button("Undo")).to_be_disabled()
    editor.keys(*["Control+y"] * 120, "k")

    assert editor.in_metres(editor.submit()[2].geometry).bounds[1] > 45


def test_brightness_and_contrast_change_the_imagery_alone(open_editor, mapper, row):
    editor = open_editor(mapper)
    editor.press("Brightness and contrast")
    editor.page.get_by_label("Brightness", exact=True).fill("150")
    editor.page.get_by_label("Contrast", exact=True).fill("80")

    filters = "[...document.querySelectorAll('.ol-layers > *')].map((each) => getComputedStyle(each).filter)"
    assert editor.page.evaluate(filters)[:2] == ["brightness(1.5) contrast(0.8)", "none"]
    editor.press("Reset")
    assert set(editor.page.evaluate(filters)) == {"none"}
