"""Bad imagery, splitting and giving back."""

import pytest
import shapely

from hub.errors import Conflict
from hub.geo.polygons import joined
from labeling.tasks import states
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import NothingToDo, claim
from labeling.tasks.finished import truth
from labeling.tasks.models import Suggestion, Task
from labeling.tasks.submitting import submit
from labeling.tasks.suggestions import replace_suggestions
from labeling.tasks.totals import totals
from tests.play import add_footprint, box_in, drawn, finish, judge, map_task, new_project, task_at
from tests.stac_export.releasing import publish


@pytest.fixture
def task(project):
    return project.tasks.filter(split="train").order_by("x", "y").first()


def test_bad_imagery_is_never_ground_and_leaves_the_progress(project, task, mapper, validator):
    add_footprint(project, box_in(task, 40, 40))
    submission = map_task(task, mapper, [box_in(task, 5, 5)], "bad_imagery", comment="Cloud")
    assert (task.state, submission.labels.count()) == ("submitted", 1)
    judge(task, validator, "accept")
    assert (task.state, truth(project).ground.is_empty, project.labels.count()) == ("unusable", True, 0)
    assert (totals(project).tasks, totals(project).possible) == (12, 11)


@pytest.mark.parametrize(("verdict", "state"), [("return", "returned"), ("fix", "accepted")])
def test_a_validator_may_disagree_about_the_imagery(project, task, mapper, validator, verdict, state):
    map_task(task, mapper, ending="bad_imagery")
    judge(task, validator, verdict, [box_in(task, 5, 5)] if verdict == "fix" else None)
    assert (task.state, project.labels.count()) == (state, int(verdict == "fix"))


def test_a_split_shares_out_the_ground_and_everything_on_it(project, task, mapper, other_mapper):
    kept, gone, pending = (add_footprint(project, box_in(task, *at)) for at in [(5, 5), (50, 5), (50, 50)])
    common = {"model_id": 1, "class_name": "building", "confidence": 0.9}
    replace_suggestions(task, 1, [Suggestion(geometry=box_in(task, x, 60), **common) for x in (5, 20)])
    rejected = task.suggestions.earliest("pk")
    shapes = [Drawn(kept.geometry, footprint=kept.pk), box_in(task, 32, 20)]

    map_task(task, mapper, shapes, "split", gone=[gone.pk], rejected=[rejected.pk])

    quarters = {each.part: each for each in task.quarters.all()}
    assert joined([each.geometry for each in quarters.values()]).equals(task.geometry)
    assert sum(each.geometry.area for each in quarters.values()) == pytest.approx(task.geometry.area)
    assert {(each.split, each.block, each.state) for each in quarters.values()} == {
        (task.split, task.block, "open")
    }
    assert (totals(project).tasks, project.labels.count()) == (15, 0)
    own = assignment(claim(project, mapper, "map"))
    assert (own.task, [label.origin for label in own.labels]) == (quarters["c"], ["imported", "drawn"])
    a, b, d = (assignment(claim(project, other_mapper, "map", quarters[part].pk)) for part in "abd")
    assert (len(a.suggestions), b.footprints, d.gone, d.footprints) == (1, [pending], [gone], [])
    assert [each.kind for each in d.neighbours].count("label") == 2


def test_quarters_are_released_as_chips_of_their_own(project, task, mapper, validator):
    map_task(task, mapper, ending="split")
    for quarter in task.quarters.all():
        finish(quarter, mapper, validator, [box_in(quarter, 10, 10)])
    states.rebuild(project)
    assert Task.with_divided.get(pk=task.pk).state == "divided"
    assert truth(project).ground.symmetric_difference(task.geometry).area < 1e-4 * task.geometry.area
    summary = publish(project).summary
    assert (summary["chips"], summary["labels"]) == (4, 4)


def test_a_task_is_split_twice_at_most_and_never_once_accepted(project, task, organiser, validator):
    for _ in range(2):
        map_task(task, organiser, ending="split")
        task = task.quarters.first()
    assert not assignment(claim(project, organiser, "map", task.pk)).can_split
    with pytest.raises(Conflict, match="too small"):
        map_task(task, organiser, ending="split")
    other = task_at(project, 3, 2)
    finish(other, organiser, validator)
    with pytest.raises(Conflict, match="accepted already"):
        map_task(other, organiser, ending="split")


def test_a_sliver_goes_with_another_quarter(project, town, mapper):
    whole = task_at(project, 1, 1)
    area = box_in(whole, 0, 0, 76, 38.3) | box_in(whole, 0, 0, 30, 76)
    task = new_project("bent", town / "image.tif", area).tasks.get()
    map_task(task, mapper, ending="split")
    assert task.quarters.count() == 3
    assert shapely.union_all([each.geometry for each in task.quarters.all()]).equals(task.geometry)


def test_late_work_on_a_task_that_was_split_reaches_its_quarter(
    project, task, mapper, other_mapper, validator
):
    away = claim(project, other_mapper, "map", task.pk)
    task.leases.update(ended=True)
    map_task(task, mapper, ending="split")
    submit(away, drawn([box_in(task, 60, 60)]))

    quarter = task.quarters.get(part="b")
    map_task(quarter, mapper)

    (late,) = assignment(claim(project, validator, "review", quarter.pk)).late
    assert (late.author, late.labels.count()) == (other_mapper, 1)


def test_work_that_is_given_back_keeps_the_reason_for_a_return(
    project, task, mapper, other_mapper, validator
):
    map_task(task, mapper)
    judge(task, validator, "return", comment="Two are missing.")
    map_task(task, mapper, [box_in(task, 5, 5)], "give_back")

    given = assignment(claim(project, other_mapper, "map", task.pk))

    assert (task.state, len(given.labels), given.review.comment) == ("returned", 1, "Two are missing.")
    with pytest.raises(NothingToDo):
        claim(project, validator, "review")


def test_giving_back_a_second_mapping_leaves_the_first_accepted(project, task, mapper, validator, organiser):
    first = finish(task, mapper, validator, [box_in(task, 5, 5)])
    map_task(task, organiser, [box_in(task, 30, 30)], "give_back")
    assert (task.state, task.accepted) == ("accepted", first)


def test_the_api_reports_each_ending(project, mapper, api):
    client, states = api(mapper), []
    for ending in ("split", "give_back", "bad_imagery", "done"):
        url = client.post("/api/projects/town/claim/").json()["lease"]["url"]
        first, again = (
            client.post(f"{url}submit/", {"labels": [], "ending": ending}).json() for _ in range(2)
        )
        assert first == again
        states.append(first["state"])
    assert states == ["divided", "unfinished", "submitted", "submitted"]
