import pytest
from playwright.sync_api import expect

from tests.axe import serious_findings
from tests.labeling.editor.screen import PHONE
from tests.play import box_in, judge, map_task

LAPTOP = {}
# Every button, by whether any of it is off the screen.
CUT_OFF = """[...document.querySelectorAll(".editor-bar button, .editor-tools button, #selection button")]
  .filter((button) => button.getBoundingClientRect().right > innerWidth + 1).map((button) => button.title)"""


@pytest.mark.parametrize(("locale", "screen"), [("fr", PHONE), ("es", LAPTOP)])
def test_tracing_is_accessible_and_translated(
    open_editor, mapper, validator, task, add_footprints, add_suggestions, locale, screen
):
    map_task(task, mapper, [box_in(task, 10, 50), box_in(task, 15, 50, 20)])
    judge(task, validator, "return")
    add_footprints((20, 20))
    add_suggestions((40, 20))
    editor = open_editor(mapper, locale=locale, **screen)
    page = editor.page
    editor.keys("n")
    page.locator("#attributes summary").click()

    assert (serious_findings(page), page.evaluate(CUT_OFF)) == ([], [])
    for english in ("Submit", "Keep", "Select", "to check", "Outline the roof", "problem to"):
        assert english not in page.locator("body").inner_text()
    expect(page.locator(".languages p")).to_have_count(1)
    page.get_by_role("application").focus()
    editor.keys("k", "Control+Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert serious_findings(page) == []


def test_the_keys_reviewing_and_practice_are_accessible(open_editor, open_page, mapper, validator, task):
    map_task(task, mapper, [box_in(task, 10, 50)])
    editor = open_editor(validator, "review")
    editor.press("Brightness and contrast")
    assert serious_findings(editor.page) == []
    editor.keys("?")
    expect(editor.page.get_by_role("dialog")).to_contain_text("QSquare")
    assert serious_findings(editor.page) == []

    practice = open_page(mapper, "/projects/town/practice/")
    expect(practice.get_by_text("Step 1")).to_be_visible()
    assert serious_findings(practice) == []
