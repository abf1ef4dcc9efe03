import pytest
from playwright.sync_api import expect

from tests.labeling.editor.screen import MapScreen


def test_an_organiser_drags_the_footprints_into_place(
    open_page, open_editor, organiser, mapper, task, add_footprints
):
    add_footprints((20, 20), (40, 20))
    picker = MapScreen(open_page(organiser, "/projects/town/offset/"), task)
    picker.drag((40, 20), (43, 18))
    assert float(picker.page.get_by_label("Metres east").input_value()) == pytest.approx(3, abs=0.2)
    picker.press("Save")
    expect(picker.page.get_by_text("The footprints are moved")).to_be_visible()

    editor = open_editor(mapper)
    editor.press("Keep all")

    assert editor.has_corners(editor.submit()[0].geometry, (23, 18), (31, 18), (31, 26), (23, 26))
