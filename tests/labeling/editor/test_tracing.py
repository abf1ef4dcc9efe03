import pytest
from playwright.sync_api import expect

from hub.geo.geojson import geometry_json
from labeling.tasks.models import Suggestion
from tests.labeling.editor.screen import PHONE, MapScreen
from tests.play import box_in


@pytest.fixture
def answer_clicks(task):
    """Stands in for the model: each click gets an 8 m and a 12 m square. Returns the clicks as they come."""

    def listen(editor):
        common = {"task": task, "traced": True, "class_name": "building", "confidence": 0.9}
        rows = [Suggestion.objects.create(geometry=box_in(task, 30, 30, m, m), **common) for m in (8, 12)]
        outlines, asked = [{"id": row.pk, "geometry": geometry_json(row.geometry)} for row in rows], []

        def answer(route):
            asked.append([click["inside"] for click in route.request.post_data_json["clicks"]])
            route.fulfill(json={"outlines": outlines})

        editor.page.route("**/trace/", answer)
        return asked

    return listen


def test_a_click_traces_a_roof_and_a_key_gives_another_outline(open_editor, mapper, answer_clicks):
    editor = open_editor(mapper)
    answer_clicks(editor)
    editor.keys("t")
    editor.click((34, 34))
    editor.shows("1 building outlined")
    editor.keys("c", "c", "Control+z")

    (label,) = editor.submit()

    assert (label.origin, label.suggestion.traced) == ("suggested", True)
    assert editor.has_corners(label.geometry, (30, 30), (42, 30), (42, 42), (30, 42))


def test_a_finger_removes_a_part(open_editor, mapper, answer_clicks):
    editor = open_editor(mapper, **PHONE)
    asked = answer_clicks(editor)
    editor.press("Trace")
    editor.tap((32, 32))
    editor.press("Add or remove part")
    with editor.page.expect_response("**/trace/"):
        editor.tap((36, 36))

    assert asked == [[], [True], [True, False]]
    assert len(editor.submit()) == 1


def test_a_blind_task_has_no_trace_tool(open_page, project, mapper):
    blind = project.tasks.exclude(split="train").first()
    editor = MapScreen(open_page(mapper, f"/projects/town/map/?task={blind.pk}"), blind)
    expect(editor.button("Rectangle")).to_be_visible()
    expect(editor.button("Trace")).to_be_hidden()
