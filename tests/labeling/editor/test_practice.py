from types import SimpleNamespace

import pytest
import shapely
from playwright.sync_api import expect

from labeling.practice import hamlet
from labeling.tasks.models import Lease
from tests.labeling.editor.screen import PHONE, MapScreen
from tests.play import small_project


def practise(open_page, user, **options):
    """Places are in the hamlet's own metres."""
    page = open_page(user, "/projects/town/map/", **options)
    return MapScreen(page, SimpleNamespace(geometry=hamlet.placed(hamlet.WHOLE)))


def corners(shape):
    return shapely.get_coordinates(shape).tolist()


def test_a_newcomer_is_led_through_it_once(open_page, project, mapper):
    editor = practise(open_page, mapper)
    editor.shows("Step 1 of 6")
    editor.press("Reject all", "Rectangle")
    editor.click((17, 44), (24, 45.5), (20, 52))
    editor.shows("should follow the dashed green line")
    editor.press("Undo")
    editor.click(*corners(hamlet.HOUSE)[:3])
    editor.press("Outline")
    editor.click(*corners(hamlet.WINGED))
    editor.press("Keep", "Accept", "Rectangle")
    editor.click(*corners(hamlet.TERRACE[0])[:3])
    editor.press("Submit")
    editor.shows("Something is missing")
    editor.press("Rectangle")
    editor.click(*corners(hamlet.TERRACE[1])[:3])
    assert not Lease.objects.exists()

    editor.press("Submit", "Start mapping")

    expect(editor.button("Give back")).to_be_visible()
    assert editor.page.url.endswith("/map/")


@pytest.mark.parametrize(
    ("recipe", "tool", "shapes"),
    [("roads", "Line", [hamlet.STREET, hamlet.LANE]), ("flood", "Outline", [hamlet.LAKE, hamlet.RIVER])],
)
def test_lines_and_areas_have_their_own(open_page, town, mapper, recipe, tool, shapes):
    small_project("town", town, recipe)
    editor = practise(open_page, mapper)
    editor.press(tool)
    for shape in shapes:
        editor.click(*corners(shape & hamlet.TASK))
        editor.keys("Enter")

    editor.press("Submit")

    editor.shows("All of it is right")


@pytest.mark.parametrize(
    ("recipe", "wrong", "right"),
    [
        ("damage", "No damage", ["Destroyed", "No damage", "Minor damage", "Major damage"]),
        ("presence", "Yes", ["No", "Yes", "Yes", "Yes"]),
        ("poverty", "Can't tell", ["0", "Save", "1", "Save", "2", "Save"]),
    ],
)
def test_each_grade_is_answered_at_once(open_page, town, mapper, recipe, wrong, right):
    small_project("town", town, recipe)
    editor = practise(open_page, mapper, **PHONE)
    editor.press(wrong)
    editor.shows(f"That one was: {right[0]}")
    editor.press("Undo", *right)
    editor.shows("Right!")

    editor.press("Submit")

    editor.shows("All of it is right")
