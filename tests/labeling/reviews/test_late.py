import pytest

from hub.errors import HubError
from hub.projects.lifecycle import change_project
from labeling.reviews.reviewing import review
from labeling.reviews.trust import trust_of
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import claim, waiting_for
from labeling.tasks.leases import LeaseLost
from labeling.tasks.submitting import submit
from tests.play import box_in, drawn, finish, judge, map_task, task_at


@pytest.fixture
def task(project):
    return task_at(project, 1, 1)


@pytest.fixture
def send_late(project, task, other_mapper):
    """Someone has taken the task and lost it. This sends their work."""
    lease = claim(project, other_mapper, "map", task.pk)
    task.leases.update(ended=True)
    return lambda: submit(lease, drawn([box_in(task, 50, 50)]))


def taking(*labels):
    return [Drawn(label.geometry, label=label.pk) for label in labels]


def test_it_forces_a_review_of_a_trusted_mapper(project, task, mapper, validator, send_late):
    for column in range(3):
        finish(task_at(project, column, 0), mapper, validator)
    change_project(project, policy="sample")
    late = send_late()
    assert trust_of(project, mapper).is_trusted
    assert map_task(task, mapper).needs_review
    judge(task, validator, "fix", taking(late.labels.get()))
    assert (late.reviews.get().verdict, project.labels.get().source.submission) == ("use", late)
    assert not waiting_for(project, validator, "review").exists()


def test_it_brings_a_reviewed_task_back_once(project, task, mapper, validator, send_late):
    first = finish(task, mapper, validator, [box_in(task, 5, 5)])
    late = send_late()
    lease = claim(project, validator, "review")
    assert assignment(lease).late == [late]
    with pytest.raises(HubError, match="has had its review"):
        review(lease, "return", "No.")

    assert review(lease, "accept") == review(lease, "accept") == late.reviews.get(verdict="set_aside")

    task.refresh_from_db()
    assert (task.accepted, waiting_for(project, validator, "review").count()) == (first, 0)


def test_an_expert_can_overturn_its_use(project, task, mapper, validator, expert, send_late):
    first = finish(task, mapper, validator, [box_in(task, 5, 5)])
    judge(task, validator, "fix", taking(first.labels.get(), send_late().labels.get()))
    assert (project.labels.count(), task.level) == (2, "validated")
    judge(task, expert, "overturn")
    assert (task.state, task.accepted, project.labels.count()) == ("returned", first, 1)


def test_what_comes_during_a_review_waits_for_another(project, task, mapper, validator, send_late):
    map_task(task, mapper)
    lease = claim(project, validator, "review")
    late = send_late()
    review(lease, "accept")
    assert assignment(claim(project, validator, "review")).late == [late]


def test_a_validators_late_fix_is_kept_too(project, task, mapper, validator, expert):
    map_task(task, mapper)
    lease = claim(project, validator, "review")
    task.leases.update(ended=True)
    judge(task, expert, "accept")
    for _ in range(2):
        with pytest.raises(LeaseLost, match="edits are kept"):
            review(lease, "fix", "", drawn([box_in(task, 5, 5)]))
    (late,) = assignment(claim(project, expert, "review")).late
    assert late.author == validator
