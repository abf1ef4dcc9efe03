"""Changes between versions, schedules and withdrawal."""

from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from hub.projects.lifecycle import change_project
from labeling.tasks.answers import Drawn
from stac_export.models import Schedule
from stac_export.schedules import ask_for_due_releases
from tests.play import box_in, finish, judge, map_task, run_jobs, task_at
from tests.stac_export.releasing import add_champion, publish, stored_files


def test_a_release_says_what_changed(worked, mapper, validator, expert, anyone):
    first = publish(worked)
    assert first.summary["changes"] is None
    assert publish(worked).summary["changes"]["sentences"] == ["The labels are the same."]

    judge(task_at(worked, 0, 0), expert, "confirm")
    judge(task_at(worked, 1, 0), expert, "overturn")
    task = task_at(worked, 0, 1)
    finish(task, mapper, validator, [box_in(task, 20, 30), box_in(task, 40, 30)])
    add_champion(worked)
    publish(worked)
    changes = anyone.get("/stac/collections/town_v3_labels").json()["trainathon:changes"]
    assert changes["since"] == "town_v2"
    assert changes["sentences"] == [
        "2 labels added or redrawn.",
        "1 label removed or replaced.",
        "1 label at another level of validation.",
        "Model 1 is new.",
    ]


def test_a_new_attribute_is_a_change(worked, mapper):
    change_project(worked, policy="solo")
    publish(worked)
    task, attribute = task_at(worked, 0, 0), next(each for each in worked.recipe.attributes if each.values)
    map_task(task, mapper, [Drawn(box_in(task, 20, 30), attributes={attribute.name: min(attribute.values)})])
    changes = publish(worked).summary["changes"]
    assert (changes["labels_added"], changes["labels_reclassified"]) == (0, 1)


def test_a_public_release_tells_nothing_of_a_private_one(private, anyone, client):
    release = publish(private.project)
    assert release.summary["changes"] is None
    assert b"town_v1" not in client.get("/releases/town_v2/").content + b"".join(
        stored_files(release).values()
    )


def let_pass(**time):
    order = Schedule.objects.get()
    Schedule.objects.update(due_at=order.due_at - timedelta(**time))
    ask_for_due_releases()
    ask_for_due_releases()
    run_jobs()


def test_a_schedule_publishes_only_when_it_is_due_and_there_is_news(
    worked, mapper, validator, api, organiser
):
    call_command("publish", "town", "--every", "day", "--predictions")
    let_pass(hours=23)
    assert not worked.releases.exists()
    let_pass(days=5)
    assert [each.is_public for each in worked.releases.all()] == [False]
    assert timedelta(0) < Schedule.objects.get().due_at - timezone.now() <= timedelta(hours=1)

    let_pass(days=1)
    assert (worked.releases.count(), worked.jobs.first().message) == (1, "There is nothing new to publish.")
    finish(task_at(worked, 0, 1), mapper, validator)
    let_pass(days=1)
    assert worked.releases.count() == 2

    address = "/api/projects/town/releases/schedule/"
    assert api(organiser).get(address).json()["every"] == "day"
    assert api(organiser).put(address, {"every": None}).json()["due_at"] is None
    assert not Schedule.objects.exists()


def test_a_withdrawn_release_is_served_nowhere_until_it_is_restored(public, anyone, client, api, organiser):
    task, files = task_at(public.project, 0, 0), stored_files(public)
    paths = [
        "/releases/town_v1/",
        f"/releases/town_v1/tiles/source/{task.zoom}/{task.x}/{task.y}.webp",
        "/stac/datasets/town_v1",
        "/stac/catalog/town_v1",
        "/stac/collections/town_v1_labels/items",
        "/stac/files/town_v1_labels/all_labels.geojson",
        "/stac/files/town_v1_labels/town_v1.tar.gz",
    ]
    assert {client.get(path).status_code for path in paths} == {200}

    api(organiser).put("/api/releases/town_v1/withdrawal/", {"reason": "It shows <b>a clinic</b>."})
    assert {client.get(path).status_code for path in paths} <= {404, 410}
    gone = anyone.get("/stac/datasets/town_v1")
    assert (gone.status_code, gone.json()["detail"]) == (
        410,
        "town_v1 was withdrawn. It shows <b>a clinic</b>.",
    )
    assert "It shows &lt;b&gt;a clinic" in client.get(paths[0]).text
    for path in (
        "/releases/",
        "/stac/",
        "/stac/search",
        "/stac/datasets",
        "/stac/models",
        "/stac/collections",
    ):
        assert b"town_v1" not in client.get(path).content
    assert (
        api(organiser).get("/api/projects/town/releases/").json()[0]["withdrawn"]
        == "It shows <b>a clinic</b>."
    )
    assert publish(public.project).name == "town_v2"

    call_command("release", "restore", "town_v1")
    assert {client.get(path).status_code for path in paths} == {200}
    assert stored_files(public) == files


def test_withdrawing_a_private_release_tells_outsiders_nothing(private, anyone):
    call_command("release", "withdraw", "town_v1", "--reason", "A clinic")
    for path in ("/stac/datasets/town_v%s", "/stac/collections/town_v%s_labels", "/releases/town_v%s/"):
        real, unknown = (anyone.get(path % version) for version in (1, 9))
        assert (real.status_code, real.content) == (unknown.status_code, unknown.content)
