import pytest

from labeling.tasks import leases
from labeling.tasks.claims import NothingToDo, claim, claim_ahead
from labeling.tasks.submitting import submit
from tests.play import box_in, drawn, new_project, task_at


@pytest.fixture
def three(project, town):
    return new_project("three", town / "image.tif", box_in(task_at(project, 0, 0), 1, 1, 220, 70))


def test_the_task_fetched_ahead_is_the_next_one(three, mapper):
    first, ahead = claim(three, mapper, "map"), claim_ahead(three, mapper, "map")
    assert first.task != ahead.task
    assert (claim(three, mapper, "map"), claim_ahead(three, mapper, "map")) == (first, ahead)
    submit(first, drawn([]))
    assert claim(three, mapper, "map") == ahead
    assert claim_ahead(three, mapper, "map").task not in (first.task, ahead.task)


def test_it_leaves_nobody_without_work(three, mapper, other_mapper, validator):
    claim(three, mapper, "map")
    ahead = claim_ahead(three, mapper, "map")
    assert claim(three, other_mapper, "map").task != ahead.task
    with pytest.raises(NothingToDo):
        claim_ahead(three, other_mapper, "map")

    assert claim(three, validator, "map").task == ahead.task

    ahead.refresh_from_db()
    assert submit(ahead, drawn([box_in(ahead.task, 9, 9)])).kind == "late"


def test_once_started_it_is_held(three, mapper, api):
    client = api(mapper)
    given = client.post("/api/projects/three/claim/", {"ahead": True}).json()
    assert not three.tasks.filter(leases.held()).exists()
    assert client.post(f"{given['lease']['url']}start/").json()["task"] == given["task"]
    assert three.tasks.get(leases.held()).pk == given["task"]["id"]


def test_giving_back_frees_it_too(three, mapper):
    lease = claim(three, mapper, "map")
    claim_ahead(three, mapper, "map")
    leases.give_back(lease)
    assert not three.tasks.filter(leases.spoken_for()).exists()
