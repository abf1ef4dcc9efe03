import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from hub.accounts.models import Role, User
from hub.projects.lifecycle import change_project
from labeling.reviews.trust import weighed
from labeling.reviews.withdrawal import withdraw
from labeling.tasks.models import Submission
from labeling.volunteers import pages
from labeling.volunteers.record import in_words
from tests import play
from tests.axe import serious_findings

PAGE = "/projects/town/my-work/"
PAGES = [
    "/my-work/",
    PAGE,
    f"{PAGE}?show=comments",
    f"{PAGE}?show=questions",
    "/account/",
    "/account/delete/",
]


@pytest.fixture
def client(client, mapper):
    client.force_login(mapper)
    return client


def test_it_says_what_became_of_each_submission(client, worked):
    reply = client.get(PAGE)
    fates = [entry.fate for entry in reply.context["entries"]]
    assert fates == ["Awaiting review", "Returned", "Accepted with changes", "Accepted"]
    for text in ("Fixed by validator", "&lt;b&gt;Square", worked[2].get_absolute_url()):
        assert text in reply.text
    assert "For another" not in reply.text
    assert len(client.get(f"{PAGE}?show=comments").context["entries"]) == 2


def test_it_shows_their_own_questions_with_the_answers(client, worked):
    text = client.get(f"{PAGE}?show=questions").text
    assert [each in text for each in ("A tent?", "Yes, map it.", "A shed?")] == [True, True, False]


def test_a_task_done_twice_counts_once(client, worked, mapper, validator):
    play.map_task(worked[2], mapper, [play.box_in(worked[2], 20, 30)])
    (summary,) = client.get("/my-work/").context["summaries"]
    assert (summary.tasks, summary.labels, summary.reviews) == (4, 7, 0)
    client.force_login(validator)
    assert client.get("/my-work/").context["summaries"][0].reviews == 4


def test_gold_looks_like_any_mapped_task(client, worked):
    def seen():
        entries = client.get(PAGE).context["entries"]
        export = b"".join(client.get("/api/me/export/").streaming_content)
        return [(each.submission.get_kind_display(), each.fate) for each in entries], export.partition(
            b"account"
        )

    (before, (*_, exported)) = seen()
    Submission.objects.filter(task=worked[3]).update(kind="gold", needs_review=False)
    (after, (*_, exported_after)) = seen()
    assert (after, exported_after) == (before, exported)


def test_work_that_is_not_judged_alone_shows_its_tasks_state(client, worked):
    Submission.objects.filter(task=worked[3]).update(kind="late")
    assert client.get(PAGE).context["entries"][0].fate == "Task: Awaiting review"


def test_withdrawn_work_does_not_seem_to_await_a_review(client, worked, mapper, organiser):
    withdraw(worked[0].project, mapper, organiser)
    assert {each.fate for each in client.get(PAGE).context["entries"]} == {"Withdrawn by an organiser"}


def test_more_work_takes_no_more_queries(client, worked, town, mapper, validator, expert):
    def counts():
        found = []
        for address in PAGES[:4]:
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            found.append(len(queries))
        return found

    before = counts()
    for task in [*worked[5:9], play.new_project("second", town / "image.tif").tasks.first()]:
        play.finish(task, mapper, validator)
        play.judge(task, expert, "confirm")
    assert counts() == before
    assert max(before) <= 12


def test_it_is_paginated(client, worked, monkeypatch):
    monkeypatch.setattr(pages, "PER_PAGE", 3)
    sizes = [len(client.get(PAGE, {"page": page}).context["entries"]) for page in (1, 2, 99, "x")]
    assert sizes == [3, 1, 1, 3]


def test_a_project_that_was_closed_to_them_is_not_shown(client, worked, project, mapper):
    User.objects.filter(pk=mapper.pk).update(in_team=False)
    change_project(project, is_open=False)
    assert client.get("/my-work/").context["summaries"] == []
    assert client.get(PAGE).status_code == 404


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ([], "early days"),
        ([False], "early days"),
        ([True] * 3, "has been good"),
        ([True] * 12, "consistently good"),
        ([True, False] * 2, "right first time"),
        ([False] * 4, "usual while learning"),
    ],
)
def test_the_record_is_in_words(checks, words):
    assert words in in_words(weighed([(good, 1) for good in checks]))


@pytest.mark.parametrize("role", [None, *Role])
def test_every_role_has_these_pages_and_a_stranger_none(client, worked, role):
    client.logout()
    if role:
        client.force_login(User.objects.create(username="newcomer", role=role))
    for address in PAGES:
        reply = client.get(address)
        assert reply.status_code == (200 if role else 302)
        assert "Square" not in reply.text
    assert client.get("/api/me/export/").status_code == (200 if role else 401)
    assert client.post("/api/me/delete/", {"name": "mapper"}).status_code == (400 if role else 401)
    assert User.objects.filter(username="mapper").exists()


def test_the_pages_are_accessible_and_fit_a_phone(open_page, worked, mapper):
    page = open_page(mapper, "/healthz", viewport={"width": 360, "height": 740})

    def check():
        assert serious_findings(page) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url

    for address in PAGES:
        page.goto(address)
        check()
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("button", name="Sign out anyway").wait_for()
    check()
