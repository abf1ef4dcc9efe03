import numpy as np
import pytest

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.errors import NotAllowed
from hub.projects.lifecycle import change_project
from labeling.consensus import dawid_skene
from labeling.reviews.withdrawal import undo, withdraw
from labeling.tasks import states
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import TaskUnavailable, claim, claim_ahead
from labeling.tasks.submitting import submit
from tests.play import (
    add_footprint,
    box_in,
    drawn,
    judge,
    line_in,
    map_task,
    run_jobs,
    small_project,
    task_at,
)


@pytest.fixture
def voters(db):
    return [create_team_member(f"voter{number}", Role.VALIDATOR) for number in range(4)]


@pytest.fixture
def task(project):
    change_project(project, policy="consensus")
    return task_at(project, 1, 1)


def row(task, east=0, count=6):
    return [box_in(task, 10 * number + 5 + east, 10) for number in range(count)]


def test_three_people_get_one_task_at_once_and_see_nothing_of_each_other(project, task, voters, api):
    first, second, third, fourth = (claim(project, each, "map") for each in voters)
    assert first.task == second.task == third.task != fourth.task
    assert claim_ahead(project, voters[0], "map").task != first.task
    submit(first, drawn(row(first.task)))
    second.refresh_from_db()
    assert assignment(second).labels == []
    assert api(voters[1]).get(f"/api/projects/town/tasks/{first.task_id}/").json()["submissions"] == []
    with pytest.raises(TaskUnavailable):
        claim(project, voters[0], "map", first.task_id)
    assert submit(second, drawn([])).kind == "vote"


def test_outlines_that_most_drew_are_accepted(project, task, voters):
    answers = [[*row(task), box_in(task, 40, 50)], row(task, 0.3), row(task, 0.6, count=5)]
    for voter, shapes in zip(voters, answers, strict=False):
        map_task(task, voter, shapes)

    labels = list(project.labels.order_by("pk"))

    assert (task.state, task.level, task.latest.agreement > 0.85) == ("accepted", "unreviewed", True)
    assert [label.geometry for label in labels[:5]] == answers[1][:5]
    assert [label.agreement for label in labels] == [1] * 5 + [pytest.approx(2 / 3)]
    assert [voter.evidence.get().is_good for voter in voters[:3]] == [True] * 3


def test_disagreement_goes_to_a_validator_who_did_not_vote(project, task, voters):
    for voter, shapes in zip(voters, [row(task), row(task, count=1), []], strict=False):
        map_task(task, voter, shapes)
    assert (task.state, project.labels.count()) == ("submitted", 0)
    with pytest.raises(NotAllowed):
        claim(project, voters[0], "review", task.pk)
    assert len(assignment(claim(project, voters[3], "review")).votes) == 3

    judge(task, voters[3], "fix", row(task))

    assert [voter.evidence.get().is_good for voter in voters[:3]] == [True, False, False]


def test_a_returned_task_is_voted_on_afresh(project, task, voters):
    for voter, count in zip(voters, (6, 1, 0), strict=False):
        map_task(task, voter, row(task, count=count))
    judge(task, voters[3], "return")
    for voter in voters[:3]:
        assert task.state == "returned"
        map_task(task, voter, row(task))
    assert project.labels.count() == 6


def test_withdrawing_a_voter_asks_for_one_more_vote(project, task, voters, organiser):
    for voter in voters[:3]:
        map_task(task, voter, row(task))
    withdrawal = withdraw(project, voters[0], organiser)
    assert project.labels.count() == 0
    map_task(task, voters[3], row(task))
    assert project.labels.count() == 6
    undo(withdrawal, organiser)
    assert project.labels.count() == 6


def test_votes_are_not_lost_when_the_policy_changes(project, task, voters):
    map_task(task, voters[0], row(task))
    change_project(project, policy="sample")
    task.refresh_from_db()
    assert (task.state, task.latest.labels.count()) == ("submitted", 6)


def test_lines_are_combined_however_they_were_broken(db, town, voters):
    task = task_at(small_project("roads", town, "roads", policy="consensus"), 1, 1)
    halves = [line_in(task, (0, 31), (40, 31)), line_in(task, (40, 31), (76, 31))]
    whole = line_in(task, (0, 30), (76, 30))
    for voter, lines in zip(
        voters, [[whole], halves, [whole, line_in(task, (20, 50), (20, 70))]], strict=False
    ):
        map_task(task, voter, lines)
    assert task.state == "accepted"
    assert sum(label.geometry.length for label in task.project.labels.all()) == pytest.approx(whole.length)


def test_one_reliable_grader_comes_to_outweigh_two_who_always_say_the_same(db, town, voters):
    project = small_project("grades", town, "damage", policy="consensus")
    careful, lazy = voters[:2], voters[2:]
    names, truth = project.recipe.class_names, {}
    for number, task in enumerate(project.tasks.order_by("pk")):
        given = {add_footprint(project, box_in(task, 10 * n + 5, 10)).pk: names[n % 4] for n in range(6)}
        truth |= given
        for voter in [careful[0], *lazy] if number < 2 else [*careful, lazy[number % 2]]:
            map_task(
                task,
                voter,
                [
                    Drawn(None, name if voter in careful else names[0], footprint=key)
                    for key, name in given.items()
                ],
            )
        if number == 0:
            assert {label.class_name for label in task.latest.labels.all()} == {names[0]}

    run_jobs()

    states.rebuild(project)
    assert dict(project.labels.values_list("footprint", "class_name")) == truth


@pytest.mark.parametrize("seed", range(3))
def test_reliability_is_recovered_from_votes_alone(seed):
    dice, accuracy = np.random.default_rng(seed), np.array([0.95, 0.9, 0.6, 0.0, 0.0])
    true = dice.integers(4, size=600)
    votes = np.array(
        [
            (item, person, true[item] if dice.random() < accuracy[person] else dice.integers(4))
            for item in range(600)
            for person in range(5)
        ]
    )

    crowd = dawid_skene.fit(votes, 600, 5, 4, {})

    assert np.diagonal(crowd.confusions[:5], axis1=1, axis2=2).mean(axis=1) == pytest.approx(
        0.75 * accuracy + 0.25, abs=0.06
    )
    assert (crowd.beliefs(votes, 600).argmax(axis=1) == true).mean() > 0.94
