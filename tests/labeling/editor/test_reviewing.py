import pytest
import shapely
from playwright.sync_api import expect

from tests.labeling.editor.screen import MapScreen
from tests.play import box_in, judge, map_task


@pytest.fixture
def submitted(task, mapper):
    return map_task(task, mapper, [box_in(task, 10, 30), box_in(task, 30, 30)])


def comment(editor, text):
    editor.page.get_by_role("textbox", name="Comment").fill(text)


def test_accepting_the_last_task_leads_back_to_the_project(open_editor, validator, task, submitted):
    editor = open_editor(validator, "review")
    editor.shows("Mapped by mapper")

    editor.press("Accept")

    editor.shows("Nothing to review")
    expect(editor.page.get_by_role("link", name="Back to the project", exact=True)).to_be_visible()
    task.refresh_from_db()
    assert task.accepted == submitted


def test_an_edit_turns_accepting_into_a_fix(open_editor, validator, task, submitted):
    editor = open_editor(validator, "review")
    editor.click((14, 34))
    editor.press("Delete")
    editor.click((34, 34))
    editor.drag((38, 38), (42, 42))
    editor.shows("1 changed (~), 1 removed")
    expect(editor.button("Accept")).to_be_hidden()

    editor.press("Save fix")

    editor.shows("Fix saved")
    task.refresh_from_db()
    label = task.accepted.labels.get()
    assert label.source.submission == submitted
    assert editor.has_corners(label.geometry, (30, 30), (38, 30), (42, 42), (30, 38))


def test_a_return_needs_a_comment_which_the_mapper_sees(open_editor, validator, mapper, submitted):
    editor = open_editor(validator, "review")
    editor.press("Return")
    editor.shows("Write a comment first")
    editor.page.keyboard.type("Mind <b>shadows</b>")
    editor.press("Return")
    editor.shows("Task returned")

    again = open_editor(mapper)

    again.shows("validator returned this task")
    again.shows("Mind <b>shadows</b>")
    again.shows("2 buildings outlined")


@pytest.mark.parametrize(("verdict", "accepted"), [("Confirm", 1), ("Overturn", 2)])
def test_an_expert_judges_a_fix(open_editor, validator, expert, task, submitted, verdict, accepted):
    judge(task, validator, "fix", [box_in(task, 10, 30)])
    editor = open_editor(expert, "audit")
    editor.shows("1 removed")
    editor.shows("Overturning drops the fix")
    comment(editor, "I looked closely.")

    editor.press(verdict)

    editor.shows("Nothing to audit")
    task.refresh_from_db()
    assert task.accepted.labels.count() == accepted


def test_an_experts_edits_become_the_accepted_labels(open_editor, validator, expert, task, submitted):
    judge(task, validator, "accept")
    editor = open_editor(expert, "audit")
    editor.press("Rectangle")
    editor.click((50, 30), (60, 30), (55, 40))
    comment(editor, "One was missing.")
    expect(editor.button("Confirm")).to_be_hidden()

    editor.press("Overturn with my edits")

    editor.shows("Review overturned")
    task.refresh_from_db()
    assert (task.accepted.author, task.accepted.labels.count()) == (expert, 3)


def test_a_double_click_does_not_accept_the_next_task_unseen(
    open_editor, validator, mapper, project, submitted
):
    second = project.tasks.filter(state="open").first()
    map_task(second, mapper)
    editor = open_editor(validator, "review")
    editor.press("Accept")
    editor.shows("0 buildings outlined")

    editor.button("Accept").dispatch_event("click", {"detail": 2})
    editor.press("Give back")

    editor.page.wait_for_url(f"**{project.get_absolute_url()}")
    second.refresh_from_db()
    assert second.state == "submitted"


def test_the_submit_key_finishes_the_return_that_asked_for_a_comment(open_editor, validator, task, submitted):
    editor = open_editor(validator, "review")
    editor.keys("u")
    editor.page.keyboard.type("Do it again", delay=45)
    editor.keys("Control+Enter")

    editor.shows("Task returned")
    assert submitted.reviews.get().comment == "Do it again"


def test_a_pinned_reason_reaches_the_mapper_at_work_who_disputes_it(
    open_editor, open_page, mapper, validator, expert, project, task, submitted
):
    elsewhere = project.tasks.filter(state="open").first()
    busy = MapScreen(open_page(mapper, f"/projects/town/map/?task={elsewhere.pk}"), elsewhere)
    editor = open_editor(validator, "review")
    editor.shows("It is this mapper's first task")
    editor.press("Some are missing")
    editor.click((34, 34))
    editor.press("Several roofs in one")
    editor.keys("u")
    editor.shows("Task returned")
    (pin,) = submitted.reviews.get().pins
    assert box_in(task, 30, 30).contains(shapely.Point(pin["at"]))

    busy.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    for text in (f"Task {task.pk}: Returned by validator", "Some are missing.", "Several roofs in one"):
        busy.shows(text)
    busy.press("Dispute")
    busy.page.get_by_role("textbox", name="Why is the review wrong?").fill("It is one house.")
    busy.press("Send")
    busy.shows("An expert will look")

    audit = open_editor(expert, "audit")
    audit.shows("It is one house.")


def test_an_expert_answers_an_escalation_with_one_key(open_editor, validator, expert, task, submitted):
    editor = open_editor(validator, "review")
    comment(editor, "Tents or tarps?")
    editor.press("Ask an expert")
    editor.shows("Passed to an expert")

    audit = open_editor(expert, "audit")
    audit.shows("validator asks for your verdict")
    audit.keys("j")

    audit.shows("Task accepted")
    task.refresh_from_db()
    assert (task.accepted, task.level) == (submitted, "confirmed")
