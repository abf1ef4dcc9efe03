"""What trust is made of, and what follows from it."""

import pytest

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.errors import Conflict
from hub.projects.lifecycle import change_project
from labeling.reviews import policy
from labeling.reviews.gold import set_gold
from labeling.reviews.quality import quality
from labeling.reviews.trust import Trust, trust_of, trusts, weighed
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import NothingToDo, claim, waiting_for
from labeling.tasks.models import Suggestion
from labeling.tasks.submitting import submit
from labeling.tasks.suggestions import replace_suggestions
from tests.play import box_in, drawn, finish, judge, map_task


@pytest.fixture
def tasks(project):
    change_project(project, policy="sample")
    project.tasks.update(split="train")
    return list(project.tasks.order_by("pk"))


def roofs_of(task, north=10):
    return [box_in(task, 10 * number + 5, north) for number in range(6)]


def states_of(tasks):
    return [type(task).objects.get(pk=task.pk).state for task in tasks]


def test_more_checks_narrow_it_and_recent_ones_count_most():
    few, many = weighed([(True, 1)] * 2), weighed([(True, 1)] * 20)
    assert Trust().interval[0] < few.interval[0] < many.interval[0] < many.mean < many.interval[1]
    turned, reformed = ([(now, 1)] * 10 + [(not now, 1)] * 6 for now in (False, True))
    assert (weighed(turned).is_distrusted, weighed(reformed).is_trusted) == (True, True)


def test_two_passed_reviews_release_the_backlog_and_a_failed_sample_recalls_it(
    tasks, mapper, validator, monkeypatch
):
    for task in tasks[:4]:
        map_task(task, mapper)
    for task in tasks[:2]:
        judge(task, validator, "accept")
    assert not map_task(tasks[4], mapper).needs_review
    assert states_of(tasks[:5]) == ["accepted"] * 5

    monkeypatch.setattr(policy, "RANDOM_SHARE", 1)
    map_task(tasks[5], mapper)
    judge(tasks[5], validator, "return")

    assert states_of(tasks[:6]) == ["accepted"] * 2 + ["submitted"] * 3 + ["returned"]
    assert (
        quality(tasks[0].project).of_unreviewed_work.share,
        quality(tasks[0].project).of_all_work.sampled,
    ) == (0, 1)


def test_a_distrusted_mappers_work_goes_to_someone_else_and_agreement_redeems_them(
    project, tasks, mapper, other_mapper, validator
):
    for task in tasks[:6]:
        map_task(task, mapper, roofs_of(task))
    for task in tasks[:2]:
        judge(task, validator, "return")
    assert trust_of(project, mapper).is_distrusted
    assert states_of(tasks[2:6]) == ["open"] * 4
    assert not waiting_for(project, mapper, "map").filter(pk=tasks[2].pk).exists()
    assert assignment(claim(project, other_mapper, "map", tasks[2].pk)).labels == []

    for task in tasks[2:6]:
        map_task(task, other_mapper, roofs_of(task))
    for task in tasks[2:4]:
        judge(task, validator, "accept")

    assert (trust_of(project, mapper).checks, trust_of(project, mapper).is_distrusted) == (6, False)


def test_a_small_fix_is_no_failure_and_an_overturn_corrects_both_records(
    project, tasks, mapper, validator, expert
):
    for task, kept in zip(tasks, (5, 1), strict=False):
        map_task(task, mapper, roofs_of(task))
        judge(task, validator, "fix", roofs_of(task)[:kept])
    assert list(mapper.evidence.order_by("submission").values_list("is_good", flat=True)) == [True, False]

    judge(tasks[1], expert, "overturn")

    assert (project.labels.count(), trust_of(project, mapper).is_trusted) == (11, True)
    assert trusts(project, [validator.pk], as_validators=True)[validator.pk].failed_last


def test_the_queue_has_newcomers_first_and_then_goes_by_risk(
    project, tasks, mapper, other_mapper, validator, expert
):
    change_project(project, policy="review")
    finish(tasks[0], mapper, expert)
    common = {"model_id": 1, "class_name": "building", "confidence": 0.9}
    for task in tasks[2:4]:
        replace_suggestions(task, 1, [Suggestion(geometry=shape, **common) for shape in roofs_of(task)])
    map_task(tasks[1], mapper, roofs_of(tasks[1]), seconds=200)
    against = map_task(tasks[2], mapper, roofs_of(tasks[2], north=50), seconds=200)
    wholesale = map_task(
        tasks[3],
        mapper,
        [Drawn(each.geometry, suggestion=each.pk) for each in tasks[3].suggestions.all()],
        seconds=3,
    )
    map_task(tasks[4], other_mapper, seconds=200)
    assert (against.signs, wholesale.signs) == ({"disagreement": 1}, {"haste": 1, "wholesale": 1})

    given = [
        assignment(claim(project, create_team_member(f"v{n}", Role.VALIDATOR), "review")) for n in range(4)
    ]

    assert [each.task for each in given] == [tasks[index] for index in (4, 3, 2, 1)]
    assert "It was done in haste." in given[1].notes


def test_the_random_share_gets_its_turn_however_risky_the_rest(
    project, tasks, mapper, validator, expert, monkeypatch
):
    change_project(project, policy="review")
    finish(tasks[0], mapper, expert)
    for task in tasks[1:8]:
        map_task(task, mapper, seconds=0)
    monkeypatch.setattr(policy, "RANDOM_SHARE", 1)
    map_task(tasks[8], mapper, seconds=500)

    order = [claim(project, create_team_member(f"v{n}", Role.VALIDATOR), "review").task for n in range(5)]

    assert order.index(tasks[8]) == 3


def test_gold_looks_like_any_task_and_only_tells_on_its_mapper(
    project, tasks, mapper, other_mapper, validator, expert, api, monkeypatch
):
    gold = tasks[0]
    finish(gold, other_mapper, validator, roofs_of(gold))
    with pytest.raises(Conflict, match="confirmed"):
        set_gold(gold, expert, True)
    judge(gold, expert, "confirm")
    assert api(expert).put(f"/api/projects/town/tasks/{gold.pk}/gold/", {"is_gold": True}).status_code == 204
    monkeypatch.setattr("labeling.reviews.gold.SHARES", (1, 1))
    first = claim(project, mapper, "map")
    submit(first, drawn([]))

    given = api(mapper).post("/api/projects/town/claim/").json()
    receipt = api(mapper).post(f"{given['lease']['url']}submit/", {"labels": []}).json()

    assert first.task != gold
    assert (given["task"]["id"], given["task"]["state"], given["labels"], receipt["state"]) == (
        gold.pk,
        "open",
        [],
        "submitted",
    )
    assert (project.labels.count(), trust_of(project, mapper).failed_last) == (6, True)
    assert "gold" not in api(mapper).get(f"/api/projects/town/tasks/{gold.pk}/").text
    assert claim(project, mapper, "map").task != gold


def test_experts_get_a_sample_and_may_name_any_other(project, tasks, mapper, validator, expert):
    change_project(project, policy="review")
    for task in tasks[:3]:
        finish(task, mapper, validator)
    assert list(waiting_for(project, expert, "audit")) == tasks[:1]
    for task in tasks[:2]:
        judge(task, expert, "confirm")
    with pytest.raises(NothingToDo):
        claim(project, expert, "audit")
