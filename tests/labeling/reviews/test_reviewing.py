import pytest

from hub.errors import HubError, NotAllowed
from hub.projects.lifecycle import change_project
from labeling.reviews.models import Review
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import NothingToDo, TaskUnavailable, claim
from labeling.tasks.exporting import label_features
from tests.play import box_in, finish, judge, map_task, task_at


@pytest.fixture
def task(project):
    return task_at(project, 0, 0)


@pytest.mark.parametrize(
    ("verdict", "audit", "state", "level", "whose"),
    [
        (None, None, "submitted", "", None),
        ("accept", None, "accepted", "validated", "mapper"),
        ("fix", None, "accepted", "validated", "validator"),
        ("return", None, "returned", "", None),
        ("accept", "confirm", "accepted", "confirmed", "mapper"),
        ("fix", "confirm", "accepted", "confirmed", "validator"),
        ("return", "confirm", "returned", "", None),
        ("accept", "overturn", "returned", "", None),
        ("fix", "overturn", "accepted", "confirmed", "mapper"),
        ("return", "overturn", "accepted", "confirmed", "mapper"),
        ("accept", "correct", "accepted", "confirmed", "expert"),
        ("return", "correct", "accepted", "confirmed", "expert"),
    ],
)
def test_whose_labels_stand(project, task, mapper, validator, expert, verdict, audit, state, level, whose):
    map_task(task, mapper, [box_in(task, 5, 5)])
    if verdict:
        judge(task, validator, verdict, [box_in(task, 6, 5)] if verdict == "fix" else None)
    if audit:
        judge(
            task,
            expert,
            audit.replace("correct", "overturn"),
            [box_in(task, 7, 5)] if audit == "correct" else None,
        )
    assert (task.state, task.level) == (state, level)
    assert [label.submission.author.username for label in project.labels.all()] == [whose] * bool(whose)


def test_nobody_checks_their_own_work(project, task, mapper, expert, organiser):
    map_task(task, expert)
    with pytest.raises(NothingToDo):
        claim(project, expert, "review")
    with pytest.raises(NotAllowed, match="own work"):
        claim(project, expert, "review", task.pk)
    judge(task, organiser, "return")
    for person in (expert, organiser):
        with pytest.raises(NotAllowed, match="own work"):
            claim(project, person, "audit", task.pk)
    map_task(task, mapper)
    with pytest.raises(NothingToDo):
        claim(project, expert, "review")


def test_each_level_needs_its_role(project, mapper, validator):
    with pytest.raises(NotAllowed, match="validator role"):
        claim(project, mapper, "review")
    with pytest.raises(NotAllowed, match="expert role"):
        claim(project, validator, "audit")


@pytest.mark.parametrize(
    ("verdict", "shapes", "comment", "cause"),
    [
        ("return", None, " ", "comment"),
        ("fix", None, "", "corrected labels"),
        ("accept", [], "", "would be lost"),
    ],
)
def test_an_incomplete_verdict_is_refused(task, mapper, validator, verdict, shapes, comment, cause):
    map_task(task, mapper)
    with pytest.raises(HubError, match=cause):
        judge(task, validator, verdict, shapes, comment)
    assert not Review.objects.exists()


def test_repeating_a_verdict_never_duplicates_it(task, mapper, validator, api):
    map_task(task, mapper)
    client = api(validator)
    url = client.post("/api/projects/town/claim/", {"purpose": "review"}).json()["lease"]["url"] + "review/"
    assert client.post(url, {"verdict": "confirm"}).status_code == 400
    assert client.post(url, {"verdict": "accept"}).json() == client.post(url, {"verdict": "accept"}).json()
    assert Review.objects.count() == 1


def test_an_expert_sees_the_fix_beside_the_original(project, task, mapper, validator, expert):
    original, fixed = box_in(task, 5, 5), box_in(task, 6, 5)
    map_task(task, mapper, [original])
    judge(task, validator, "fix", [fixed])
    given = assignment(claim(project, expert, "audit"))
    assert (given.labels[0].geometry, given.submission.labels.get().geometry) == (fixed, original)
    assert given.review.verdict == "fix"


def test_solo_work_is_accepted_at_once_and_can_be_mapped_again(project, task, mapper):
    change_project(project, policy="solo")
    map_task(task, mapper, [box_in(task, 5, 5)])
    assert (task.state, task.level) == ("accepted", "unreviewed")
    map_task(task, mapper, [box_in(task, 5, 5), box_in(task, 25, 5)])
    assert project.labels.count() == 2


def test_accepted_work_is_otherwise_not_open_to_mappers(task, mapper, validator):
    finish(task, mapper, validator)
    with pytest.raises(TaskUnavailable):
        map_task(task, mapper)


def test_an_export_traces_each_label_without_naming_anyone(project, task, mapper, validator, expert):
    map_task(task, mapper)
    fix, audit = judge(task, validator, "fix", [box_in(task, 5, 5)]), judge(task, expert, "confirm")
    ((_, _, properties),) = label_features(project, project.labels.all())
    assert properties["reviews"] == [fix.pk, audit.pk]
    assert (properties["submission"], properties["level"]) == (fix.correction_id, "confirmed")
    assert properties["author"] == project.pseudonym(validator.pk)
    assert "validator" not in str(properties)
