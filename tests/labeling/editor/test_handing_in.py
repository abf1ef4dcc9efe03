from django.utils import timezone
from playwright.sync_api import expect

from labeling.tasks.claims import claim
from labeling.tasks.models import Lease, Submission


def draw_one(editor):
    editor.press("Rectangle")
    editor.click((10, 30), (20, 30), (15, 40))
    editor.shows("1 building outlined")


def test_an_empty_task_is_confirmed_and_the_next_one_opens(open_editor, mapper, task):
    editor = open_editor(mapper)
    editor.press("Nothing here", "Keep working", "Nothing here", "Yes, nothing here")
    editor.shows("Submitted for review")

    expect(editor.page.get_by_text(f"Task {task.pk}", exact=True)).to_be_hidden()
    editor.shows(f"Task {mapper.leases.get(ended=False).task_id}")
    assert editor.stored_labels() == []
    assert "task=" not in editor.page.url


def test_a_reload_loses_nothing(open_editor, mapper):
    editor = open_editor(mapper)
    draw_one(editor)

    editor.page.reload()

    editor.shows("Your unsent work is back")
    (label,) = editor.submit()
    assert editor.has_corners(label.geometry, (10, 30), (20, 30), (20, 40), (10, 40))
    assert editor.page.evaluate("localStorage.length") == 0


def test_a_submit_whose_reply_is_lost_counts_once(open_editor, mapper, task):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    editor = open_editor(mapper)
    draw_one(editor)
    editor.page.route("**/submit/", lose_the_reply)
    editor.press("Submit")
    editor.shows("The hub cannot be reached")
    editor.page.unroute("**/submit/")

    assert len(editor.submit()) == task.submissions.count() == 1


def test_work_on_a_task_that_someone_else_took_is_kept(open_editor, mapper, other_mapper, task):
    editor = open_editor(mapper)
    draw_one(editor)
    task.leases.update(expires_at=timezone.now())
    claim(task.project, other_mapper, Lease.Purpose.MAP, task.pk)

    editor.page.reload()
    editor.shows("Someone else has taken this task")
    editor.press("Submit")

    editor.shows("your work is kept")
    late = task.submissions.get()
    assert (late.kind, late.labels.count()) == (Submission.Kind.LATE, 1)


def test_giving_back_frees_the_task(open_editor, mapper, task):
    editor = open_editor(mapper)
    draw_one(editor)

    editor.press("Give back", "Give back and drop them")

    editor.page.wait_for_url(f"**/projects/{task.project.slug}/")
    assert task.leases.get().given_back
    assert editor.page.evaluate("localStorage.length") == 0


def test_a_task_that_is_held_leads_to_another(open_page, mapper, other_mapper, task):
    claim(task.project, other_mapper, Lease.Purpose.MAP, task.pk)
    page = open_page(mapper, f"/projects/{task.project.slug}/map/?task={task.pk}")

    page.get_by_role("button", name="Take another task").click()

    expect(page.get_by_role("application", name="Map")).to_be_visible()
