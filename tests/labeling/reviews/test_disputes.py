import pytest

from hub.errors import Conflict, NotAllowed
from hub.projects.roles import give_role
from labeling.reviews.disputes import dispute
from labeling.tasks.claims import claim, waiting_for
from tests.play import box_in, finish, judge, map_task, task_at


@pytest.fixture
def task(project, other_mapper, validator):
    """The validator's first review, which is always audited, is of another task."""
    finish(task_at(project, 0, 0), other_mapper, validator)
    return task_at(project, 1, 1)


def test_a_dispute_holds_the_task_for_an_expert_who_gets_it_first(
    project, task, mapper, validator, expert, api
):
    submission = map_task(task, mapper, [box_in(task, 5, 5)])
    judge(task, validator, "return")
    client = api(mapper)
    (feedback,) = client.post("/api/projects/town/claim/").json()["feedback"]
    assert (feedback["summary"], feedback["can_dispute"]) == ("Returned by validator", True)

    for _ in range(2):
        client.post(f"/api/projects/town/submissions/{submission.pk}/dispute/", {"comment": "It is a roof."})

    assert claim(project, mapper, "map").task != task
    given = api(expert).post("/api/projects/town/claim/", {"purpose": "audit"}).json()
    assert (given["task"]["id"], given["notes"][-1]) == (task.pk, "Disputed by its mapper: It is a roof.")
    judge(task, expert, "overturn")
    assert (task.accepted, submission.rulings.count()) == (submission, 1)


def test_only_the_mapper_can_and_only_in_time(project, task, mapper, other_mapper, validator):
    submission = map_task(task, mapper)
    judge(task, validator, "return")
    with pytest.raises(NotAllowed):
        dispute(project, submission.pk, other_mapper, "No.")
    claim(project, other_mapper, "map", task.pk)
    with pytest.raises(Conflict, match="no longer"):
        dispute(project, submission.pk, mapper, "No.")


@pytest.mark.parametrize(("verdict", "state"), [("confirm", "accepted"), ("overturn", "returned")])
def test_an_escalation_waits_for_an_expert_alone(project, task, mapper, validator, expert, verdict, state):
    map_task(task, mapper)
    judge(task, validator, "escalate")
    assert (task.state, waiting_for(project, expert, "review").count(), mapper.evidence.count()) == (
        "submitted",
        0,
        0,
    )
    judge(task, expert, verdict)
    assert (task.state, validator.evidence.count()) == (state, 0)


def test_a_role_in_one_project_is_enough_there(project, task, mapper, other_mapper):
    map_task(task, mapper)
    give_role(other_mapper, project, "validator")
    judge(task, other_mapper, "accept")
    with pytest.raises(NotAllowed):
        claim(project, other_mapper, "audit")
