import contextlib

import psutil
import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from labeling.tasks.claims import claim
from labeling.tasks.models import Lease, Submission
from tests.browsing import LAUNCH, sign_in
from tests.labeling.editor.screen import MapScreen
from tests.play import box_in, finish


def with_the_next_fetched(editor, mapper):
    """Waits until the editor has the next task and its tiles, and gives that task."""
    editor.page.wait_for_load_state("networkidle")
    return mapper.leases.get(is_ahead=True).task


def test_a_reload_loses_nothing(open_editor, mapper):
    editor = open_editor(mapper)
    editor.draw_one()
    editor.click((40, 20), (50, 20), (45, 30))

    editor.page.reload()

    editor.shows("Your unsent work is back")
    editor.shows("2 buildings outlined")
    editor.press("Undo")
    assert editor.is_the_one(*editor.submit())
    assert editor.kept() == []


def test_a_second_tab_takes_the_task_over_with_its_work(open_editor, mapper, task):
    first = open_editor(mapper)
    first.draw_one()
    page = first.page.context.new_page()
    page.goto(first.page.url)
    second = MapScreen(page, task)
    first.shows("open in another tab")
    second.press("Rectangle")
    second.click((40, 20), (50, 20), (45, 30))
    second.shows("2 buildings outlined")

    first.press("Continue here")

    second.shows("open in another tab")
    assert len(first.submit()) == 2


def test_a_killed_browser_loses_nothing(browser, room_url, mapper, task, tmp_path):
    def start():
        context = browser.browser_type.launch_persistent_context(tmp_path / "profile", **LAUNCH)
        sign_in(context, mapper, room_url)
        context.pages[0].goto(f"{room_url}/projects/town/map/?task={task.pk}")
        return MapScreen(context.pages[0], task)

    before = set(psutil.Process().children(recursive=True))
    editor = start()
    editor.draw_one()
    assert "draft" in editor.kept()
    started = set(psutil.Process().children(recursive=True)) - before
    with editor.page.context.expect_event("close"):
        for process in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()

    editor = start()

    editor.shows("Your unsent work is back")
    assert editor.is_the_one(*editor.submit())
    editor.page.context.close()


def test_mapping_goes_on_with_no_network_on_an_insecure_origin(open_editor, mapper, task):
    editor = open_editor(mapper)
    page = editor.page
    assert page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
    following = with_the_next_fetched(editor, mapper)
    editor.press("Rectangle")
    editor.click((10, 20), (20, 20))

    page.context.set_offline(True)
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))
    editor.click((15, 30))
    editor.press("Ask a validator")
    page.get_by_role("textbox", name="Your question").fill("Is anyone there?")
    editor.press("Send", "Submit")
    editor.shows("2 answers are waiting to be sent")
    editor.task = following
    editor.shows(f"Task {following.pk}")
    editor.draw_one()
    editor.press("Submit")
    editor.shows("Your work is waiting to be sent")
    assert [url for url in failed if "/tiles/" in url] == []
    assert not Submission.objects.exists()

    page.context.set_offline(False)

    expect(editor.map).to_be_visible(timeout=15_000)
    for editor.task in (task, following):
        assert editor.is_the_one(*editor.stored_labels())
    assert (Submission.objects.count(), mapper.questions.count(), editor.kept()) == (2, 1, [])
    expect(page.get_by_text("cannot be reached")).to_be_hidden()


def test_waiting_work_goes_from_any_page_but_only_for_its_owner(
    open_editor, room_url, mapper, other_mapper, task
):
    editor = open_editor(mapper)
    editor.draw_one()
    editor.page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    editor.press("Submit")
    editor.shows("1 answer is waiting")

    for user, count in [(other_mapper, 0), (mapper, 1)]:
        sign_in(editor.page.context, user, room_url)
        editor.page.goto("/", wait_until="networkidle")
        assert task.submissions.count() == count

    editor.shows("has been sent")


def test_a_submit_whose_reply_is_lost_counts_once(open_editor, mapper, task):
    editor = open_editor(mapper)
    editor.draw_one()
    editor.page.evaluate(
        """() => {
          const real = fetch;
          let lost = 0;
          window.fetch = async (url, options) => {
            const response = await real(url, options);
            if (url.endsWith("/submit/") && lost++ < 2) throw new TypeError("Failed to fetch");
            return response;
          };
        }"""
    )

    assert len(editor.submit()) == task.submissions.count() == 1


def test_signing_out_loses_nothing(open_editor, room_url, mapper):
    editor = open_editor(mapper)
    editor.draw_one()
    Session.objects.all().delete()
    editor.press("Submit")
    editor.shows("You have been signed out")

    sign_in(editor.page.context, mapper, room_url)
    editor.page.goto("/")

    editor.shows("has been sent")
    assert editor.is_the_one(*editor.stored_labels())


def test_work_that_the_hub_refuses_comes_back_with_the_shape_selected(open_editor, mapper, task):
    editor = open_editor(mapper)
    with_the_next_fetched(editor, mapper)
    editor.draw_one()
    editor.keys("-", "-")
    editor.page.evaluate("new Promise(requestAnimationFrame)")
    editor.click((40, 40), (40, 46), (170, 40))
    editor.press("It is right", "Submit")

    expect(editor.page.get_by_role("alert")).to_contain_text("reaches more than 75 m beyond")
    editor.press("Delete")

    assert editor.is_the_one(*editor.submit())


@pytest.mark.parametrize("reloads", [True, False])
def test_late_work_is_kept_and_a_validator_can_use_it(
    open_editor, mapper, other_mapper, validator, expert, task, reloads
):
    editor = open_editor(mapper)
    editor.draw_one()
    task.leases.update(expires_at=timezone.now())
    finish(task, other_mapper, expert, [box_in(task, 50, 50)])
    if reloads:
        editor.page.reload()
        editor.shows("Someone else has taken this task")
    editor.press("Submit")
    editor.shows("your work is kept")

    review = open_editor(validator, "review")
    review.shows("mapper sent 1 label")
    review.press("Add what is missing", "Save fix")

    review.shows("Nothing to review")
    theirs, late = task.project.labels.order_by("pk")
    assert (theirs.source.submission.author, review.is_the_one(late)) == (other_mapper, True)


def test_a_fetched_task_that_someone_else_took_is_passed_over(open_editor, mapper, other_mapper):
    editor = open_editor(mapper)
    taken = with_the_next_fetched(editor, mapper)
    claim(taken.project, other_mapper, Lease.Purpose.MAP, taken.pk)
    editor.draw_one()

    with editor.page.expect_response("**/claim/") as reply:
        editor.press("Submit")

    assert reply.value.json()["task"]["id"] != taken.pk
    editor.shows(f"Task {reply.value.json()['task']['id']}")
