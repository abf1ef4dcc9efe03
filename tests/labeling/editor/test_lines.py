import pytest
import shapely

from tests.play import add_footprint, line_in, map_task, small_project, task_at


@pytest.fixture
def project(db, town):
    return small_project("town", town, "roads", policy="solo")


@pytest.fixture
def task(project):
    return task_at(project, 1, 1)


def follows(editor, label, *places):
    stored = editor.in_metres(label.geometry)
    return len(stored.coords) == len(places) and stored.hausdorff_distance(shapely.LineString(places)) < 0.3


def hand_in(editor):
    editor.press("Submit")
    editor.shows("Submitted and accepted")
    return editor.stored_labels()


def test_a_line_joins_a_neighbours_and_a_footprint_and_is_cut_at_the_border(
    open_editor, mapper, other_mapper, project, task
):
    map_task(task_at(project, 0, 1), other_mapper, [line_in(task, (-30, 40), (10, 40))])
    add_footprint(project, line_in(task, (50, -20), (50, 100)))
    editor = open_editor(mapper)
    editor.press("Keep all", "Line")
    editor.click((0.4, 40.4), (25, 50), (49.6, 45), (49.6, 45), (50.4, 20), (84, 20))
    editor.keys("Enter", "1")

    kept, joining, leaving = hand_in(editor)

    assert follows(editor, kept, (50, 0), (50, 76.4))
    assert follows(editor, joining, (0, 40), (25, 50), (50, 45))
    assert follows(editor, leaving, (50, 20), (76.4, 20))
    west = project.labels.earliest("pk")
    for one, other in [(joining, west), (joining, kept), (leaving, kept)]:
        assert editor.in_metres(one.geometry).distance(editor.in_metres(other.geometry)) < 0.001
    assert leaving.attributes == {"surface": "paved"}


def test_lines_are_split_merged_and_reshaped(open_editor, mapper, project, task):
    add_footprint(project, line_in(task, (10, 30), (60, 30)))
    editor = open_editor(mapper)
    editor.click((20, 30))
    editor.press("Split")
    editor.click((40, 30.4))
    editor.keys("a")
    editor.click((60.3, 30.3), (60, 50), (60, 50))
    editor.keys("s")
    editor.holding("Shift", editor.click, (48, 30))
    editor.press("Merge")
    editor.drag((60, 50), (66, 55))

    west, east = hand_in(editor)

    assert follows(editor, west, (10, 30), (40, 30))
    assert follows(editor, east, (40, 30), (60, 30), (66, 55))
