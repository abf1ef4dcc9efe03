import pytest
import shapely

from tests.labeling.editor.screen import PHONE


@pytest.fixture
def footprints(add_footprints):
    """Every test here draws among existing shapes, with snapping on."""
    return add_footprints((20, 20), (40, 20))


def test_an_outline_shares_corners_and_walls_with_its_neighbours(open_editor, mapper, footprints):
    editor = open_editor(mapper)
    editor.press("Keep all", "Outline")
    editor.click((28.4, 19.7), (39.6, 23), (34, 36), (28.3, 28.4), (28.4, 19.7))

    west, east, new = editor.submit()

    assert new.origin == "drawn"
    assert editor.has_corners(new.geometry, (28, 20), (40, 23), (34, 36), (28, 28))
    shared = [editor.in_metres(each.geometry) for each in (west, east, new)]
    assert shared[2].buffer(0.001).intersection(shared[0].exterior).length == pytest.approx(8, abs=0.01)
    assert shared[2].distance(shared[1]) < 0.001


def test_three_clicks_make_a_rectangle_and_undo_takes_one_away(open_editor, mapper, footprints):
    editor = open_editor(mapper)
    editor.keys("k", "b")
    editor.click((28.3, 28.3), (39.7, 27.7), (33, 38))
    editor.click((10, 50), (20, 55), (12, 60))
    editor.shows("4 buildings outlined")
    editor.keys("Control+z", "Control+z", "Control+y")

    *_, new = editor.submit()

    assert editor.has_corners(new.geometry, (28, 28), (40, 28), (40, 38), (28, 38))


def test_a_double_click_finishes_and_squaring_straightens(open_editor, mapper, footprints):
    editor = open_editor(mapper)
    editor.keys("k", "a")
    editor.click((10, 50), (30, 51), (60, 60))
    editor.press("Undo corner")
    editor.click((29, 62))
    editor.page.mouse.dblclick(*editor.pixel((10.5, 60)))
    editor.press("Square")

    shape = editor.in_metres(editor.submit()[-1].geometry)

    assert shapely.get_num_coordinates(shape) == 5
    assert shape.area == pytest.approx(shape.oriented_envelope.area, rel=0.001)


def test_two_clicks_make_a_rectangle_in_line_with_the_last_or_the_selected(open_editor, mapper, footprints):
    editor = open_editor(mapper)
    editor.keys("k", "b")
    editor.click((10, 50), (22, 59), (7, 54))
    editor.press("Aligned")
    editor.click((40, 50), (45, 60))
    editor.keys("s")
    editor.click((24, 24))
    editor.keys("d")
    editor.click((28.3, 27.7), (39.6, 20.3))

    *_, slanted, between = editor.submit()

    assert editor.has_corners(slanted.geometry, (40, 50), (48, 56), (45, 60), (37, 54))
    assert editor.has_corners(between.geometry, (28, 20), (40, 20), (40, 28), (28, 28), within=0.02)


def test_two_clicks_make_a_circle(open_editor, mapper, footprints):
    editor = open_editor(mapper)
    editor.press("Keep all", "Circle")
    editor.click((28.3, 24), (39.7, 24))

    circle = editor.in_metres(editor.submit()[-1].geometry)

    assert circle.hausdorff_distance(shapely.Point(34, 24).buffer(6)) < 0.2
    assert circle.bounds[::2] == pytest.approx((28, 40), abs=0.02)


def test_holding_alt_stops_snapping(open_editor, mapper, footprints):
    editor = open_editor(mapper)
    editor.keys("k", "b")
    editor.holding("Alt", editor.click, (28.6, 20), (39.4, 20), (33, 28))

    assert editor.in_metres(editor.submit()[-1].geometry).bounds[::2] == pytest.approx((28.6, 39.4), abs=0.2)


def test_a_phone_draws_by_touch(open_editor, mapper, footprints):
    editor = open_editor(mapper, **PHONE)
    editor.button("Keep all").tap()
    editor.button("Rectangle").tap()
    editor.tap((27, 29), (41, 29), (34, 45))

    assert editor.page.evaluate("document.documentElement.scrollWidth") == 390
    assert editor.has_corners(editor.submit()[-1].geometry, (28, 28), (40, 28), (40, 45), (28, 45))


def test_number_keys_choose_the_class(open_editor, mapper, project, footprints):
    project.recipe_source += '\n[[classes]]\nname = "shed"\ntitle = "Shed"\ncolour = "#56b4e9"\n'
    project.save()
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((24, 24))
    editor.keys("2", "b")
    editor.click((10, 50), (20, 50), (15, 60))

    assert [label.class_name for label in editor.submit()] == ["shed", "building", "shed"]


def test_number_keys_set_attributes_and_keep_a_footprints_others(open_editor, mapper, task, footprints):
    task.project.footprints.update(attributes={"roof:material": "concerte", "building": "house"})
    editor = open_editor(mapper)
    editor.keys("k")
    editor.click((24, 24))
    editor.keys("1", "7")
    editor.shows("Metal · Two slopes")

    assert [label.attributes for label in editor.submit()] == [
        {"roof:material": "metal", "roof:shape": "gabled", "building": "house"},
        {"roof:material": "concerte", "building": "house"},
    ]
