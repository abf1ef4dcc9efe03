import pytest
import shapely
from playwright.sync_api import expect

from hub.imagery.importing import import_imagery
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from tests.labeling.editor.screen import MapScreen


@pytest.fixture
def unplanned(project, town):
    """A project with imagery but no area, on the same ground as the task that places are measured from."""
    with setting_up(slug="new", name="New", recipe="buildings") as new:
        import_imagery(new, [town / "image.tif"], silent)
    return new


def test_drawn_polygons_become_the_projects_area(open_page, organiser, unplanned, project):
    north_west = project.tasks.order_by("x", "y").first()
    picker = MapScreen(open_page(organiser, "/projects/new/set-up/"), north_west)
    picker.press("Draw area")
    picker.click((20, 0), (60, 0), (60, -50), (20, 0))
    picker.press("Clear")
    expect(picker.page.locator("#id_area")).to_have_value("")

    for west in (20, 160):
        picker.press("Draw area")
        picker.click((west, 0), (west + 100, 0), (west, -100), (west, 0))
    picker.drag((260, 0), (280, -20))
    picker.press("Make the tasks")

    picker.page.wait_for_url("**/projects/new/")
    unplanned.refresh_from_db()
    first, second = sorted(shapely.get_parts(unplanned.area), key=lambda part: part.bounds)
    wanted = [[(20, 0), (120, 0), (20, -100)], [(160, 0), (280, -20), (160, -100)]]
    for part, corners in zip((first, second), wanted, strict=True):
        assert shapely.hausdorff_distance(picker.in_metres(part), shapely.Polygon(corners)) < 1.5


def test_an_outline_left_open_is_still_the_area(open_page, organiser, unplanned, project):
    picker = MapScreen(
        open_page(organiser, "/projects/new/set-up/"), project.tasks.order_by("x", "y").first()
    )
    picker.press("Draw area")
    corners = [(20, 0), (120, 0), (20, -100)]
    picker.click(*corners)
    picker.press("Make the tasks")

    picker.page.wait_for_url("**/projects/new/")
    unplanned.refresh_from_db()
    assert shapely.hausdorff_distance(picker.in_metres(unplanned.area), shapely.Polygon(corners)) < 1.5
