from playwright.sync_api import expect

from labeling.reviews.models import Question
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease
from tests.labeling.editor.screen import PHONE


def test_an_empty_task_is_confirmed_and_the_next_one_opens(open_editor, mapper, task):
    editor = open_editor(mapper)
    editor.press("Nothing here", "Keep working", "Nothing here", "Yes, nothing here")
    editor.shows("Submitted for review")

    expect(editor.page.get_by_text(f"Task {task.pk}", exact=True)).to_be_hidden()
    assert editor.stored_labels() == []
    assert "task=" not in editor.page.url


def test_bad_imagery_is_put_to_a_validator_and_is_not_empty_ground(open_editor, mapper, validator, task):
    editor = open_editor(mapper, **PHONE)
    editor.press("More", "Bad imagery")
    editor.page.get_by_label("What is wrong?").fill("All <i>cloud</i>")
    editor.keys("Enter")
    editor.shows("Marked as bad imagery")

    review = open_editor(validator, "review")
    review.shows("All <i>cloud</i>")
    review.press("Accept")

    review.shows("Task accepted")
    task.refresh_from_db()
    assert (task.state, task.accepted) == ("unusable", None)


def test_a_split_goes_on_in_the_quarter_with_the_work(open_editor, mapper, task):
    editor = open_editor(mapper)
    editor.draw_one()

    editor.press("Too much: split", "Split the task")

    editor.shows("The task is split")
    editor.task = quarter = task.quarters.get(part="c")
    editor.shows(f"Task {quarter.pk}")
    assert editor.is_the_one(*editor.submit())


def test_giving_back_leaves_the_work_for_the_next_mapper(open_editor, mapper, other_mapper, task):
    editor = open_editor(mapper)
    editor.draw_one()

    editor.press("Give back", "Leave them my work")

    editor.page.wait_for_url(f"**/projects/{task.project.slug}/")
    assert editor.kept() == []
    following = open_editor(other_mapper)
    assert following.is_the_one(*following.submit())


def test_giving_back_may_drop_the_work(open_editor, mapper, task):
    editor = open_editor(mapper)
    editor.draw_one()

    editor.press("Give back", "Drop my work")

    editor.page.wait_for_url(f"**/projects/{task.project.slug}/")
    assert (task.leases.get().given_back, task.submissions.count(), editor.kept()) == (True, 0, [])


def test_a_question_is_answered_while_the_mapper_works(open_editor, open_page, mapper, validator, task):
    editor = open_editor(mapper)
    editor.draw_one()
    editor.press("Ask a validator")
    editor.page.get_by_role("textbox", name="Your question").fill("Is a <b>tank</b> a building?")
    editor.press("Send")
    editor.shows("Your question is with the validators")

    page = open_page(validator, task.project.get_absolute_url())
    expect(page.get_by_text("Is a <b>tank</b> a building?")).to_be_visible()
    page.get_by_label("Your answer").fill("No, <b>never</b>.")
    page.get_by_role("button", name="Send the answer").click()
    expect(page.get_by_text("on its way")).to_be_visible()
    editor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    editor.shows("validator: No, <b>never</b>.")
    assert editor.has_corners(Question.objects.get().about, (10, 20), (20, 20), (20, 30), (10, 30))


def test_a_task_that_is_held_leads_to_another(open_page, mapper, other_mapper, task):
    claim(task.project, other_mapper, Lease.Purpose.MAP, task.pk)
    page = open_page(mapper, f"/projects/{task.project.slug}/map/?task={task.pk}")

    page.get_by_role("button", name="Take another task").click()

    expect(page.get_by_role("application", name="Map")).to_be_visible()
