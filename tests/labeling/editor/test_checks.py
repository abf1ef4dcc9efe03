import pytest
from playwright.sync_api import expect

from tests.play import task_at

KEPT = (20, 20), (28, 20), (28, 28), (20, 28)


@pytest.fixture
def task(project):
    """It has neighbours on every side."""
    return task_at(project, 1, 1)


@pytest.mark.parametrize(
    ("clicks", "message", "fix", "stored"),
    [
        (
            [(40, 40), (50, 50), (50, 40), (40, 50)],
            "crosses itself",
            "Untangle",
            [KEPT, [(40, 40), (50, 40), (50, 50), (40, 50)]],
        ),
        (
            [(25, 18), (40, 18), (40, 30), (25, 30)],
            "overlap",
            "Trim it",
            [KEPT, [(25, 18), (40, 18), (40, 30), (25, 30), (25, 28), (28, 28), (28, 20), (25, 20)]],
        ),
        (
            [(40, 40), (60, 41.5), (60, 50), (40, 50)],
            "not quite square",
            "Square it",
            [KEPT, [(40.1, 40.5), (60.1, 41), (59.9, 50.2), (39.9, 49.8)]],
        ),
        ([(40, 40), (60, 40), (50, 40.5)], "too small or thin", "Remove it", [KEPT]),
        (
            [(22, 22), (30, 22), (30, 30), (22, 30)],
            "repeats a footprint",
            "Replace the footprint",
            [[(22, 22), (30, 22), (30, 30), (22, 30)]],
        ),
        ([(-8, 40), (3, 40), (3, 50), (-8, 50)], "belongs to the neighbouring task", "Remove it", [KEPT]),
    ],
    ids=["crossing", "overlap", "unsquared", "sliver", "duplicate", "neighbour"],
)
def test_one_click_fixes_what_a_check_finds(
    open_editor, mapper, add_footprints, clicks, message, fix, stored
):
    add_footprints((20, 20))
    editor = open_editor(mapper)
    editor.keys("k", "a")
    editor.click(*clicks)
    editor.keys("Enter")
    editor.shows(message)

    editor.press(fix)

    for label, corners in zip(editor.submit(), stored, strict=True):
        assert editor.has_corners(label.geometry, *corners)


def test_a_fault_holds_back_the_submit_and_a_warning_only_asks(open_editor, mapper, task):
    editor = open_editor(mapper)
    editor.press("Rectangle")
    editor.click((10, 30), (20, 30), (15, 40), (17, 33), (30, 33), (25, 37), (-12, 30), (-4, 30), (-8, 40))
    editor.press("Submit")
    expect(editor.page.get_by_role("alert")).to_contain_text("lies outside this task")
    editor.press("Delete", "Submit")
    editor.shows("1 problem is not fixed")
    assert not task.submissions.exists()

    editor.press("Keep working", "It is right")

    assert len(editor.submit()) == 2
