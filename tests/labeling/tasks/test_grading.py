import pytest

from hub.errors import Conflict, HubError
from hub.footprints.importing import import_footprints
from hub.footprints.offset import set_offset
from hub.geo.polygons import joined
from hub.progress import silent
from labeling.reviews.completeness import mark_complete
from labeling.tasks import states
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import NothingToDo, claim
from labeling.tasks.totals import totals
from tests.play import add_footprint, box_in, map_task, small_project, task_at


@pytest.fixture
def project(db, town):
    return small_project("town", town, "damage", policy="solo")


@pytest.fixture
def task(project):
    return task_at(project, 1, 1)


def grade(footprint, name="destroyed"):
    return Drawn(class_name=name, footprint=footprint.pk)


def test_only_tasks_with_footprints_are_served_or_counted(project, task, mapper):
    with pytest.raises(NothingToDo, match="imports footprints"):
        claim(project, mapper, "map")
    building = add_footprint(project, box_in(task, 5, 5))
    assert claim(project, mapper, "map").task == task
    label = map_task(
        task, mapper, [Drawn(box_in(task, 40, 40), "Destroyed", footprint=building.pk)]
    ).labels.get()
    assert (label.geometry, label.class_name, label.licence) == (building.geometry, "destroyed", "ODbL-1.0")
    states.rebuild(project)
    assert (totals(project).percent_accepted, totals(project).by_state["idle"]) == (100, 11)


def test_a_new_footprint_reopens_its_task_and_keeps_the_grades(project, task, mapper):
    graded, unclear = (add_footprint(project, box_in(task, x, 5)) for x in (5, 25))
    map_task(task, mapper, [grade(graded)], unsure=[unclear.pk])
    add_footprint(project, box_in(task_at(project, 0, 0), 5, 5))
    assert totals(project).accepted == 1

    new = add_footprint(project, box_in(task, 45, 5))

    given = assignment(claim(project, mapper, "map", task.pk))
    assert (len(given.labels), given.unsure, given.footprints, project.labels.count()) == (
        1,
        [unclear],
        [new],
        1,
    )


def test_an_offset_moves_the_work_with_the_footprints(project, task):
    add_footprint(project, box_in(task, 0, 30))
    set_offset(project, -10, 0)
    assert project.tasks.get(state="open") == task_at(project, 0, 1)


def test_a_split_leaves_no_empty_quarter_to_grade(project, task, mapper):
    near, _ = (add_footprint(project, box_in(task, x, 5)) for x in (5, 50))
    map_task(task, mapper, [grade(near)], "split")
    assert dict(task.quarters.values_list("part", "state")) == {
        "a": "idle",
        "b": "idle",
        "c": "open",
        "d": "open",
    }


def test_bad_grades_are_refused(project, task, mapper, validator, town):
    own, far = add_footprint(project, box_in(task, 5, 5)), add_footprint(project, box_in(task, 90, 5))
    with pytest.raises(Conflict, match="no grades"):
        mark_complete(task, validator)
    for shapes, cause in [
        ([], "needs an answer"),
        ([grade(own, "")], "has no grade"),
        ([grade(own, "flat")], "unknown class"),
        ([grade(own), grade(own, "no-damage")], "two grades"),
        ([grade(own), grade(far)], "Shape 2 must name one of this task's"),
        ([Drawn(box_in(task, 5, 5), "destroyed")], "must name one"),
    ]:
        with pytest.raises(HubError, match=cause):
            map_task(task, mapper, shapes)


def test_cells_cover_each_task_exactly(db, town, mapper):
    project = small_project("cells", town, "presence")
    given = assignment(claim(project, mapper, "map"))
    assert (project.footprints.count(), len(given.footprints)) == (48, 4)
    assert joined([each.geometry for each in given.footprints]).hausdorff_distance(given.task.geometry) < 1e-9
    with pytest.raises(Conflict, match="grid cells"):
        import_footprints(project, town / "labels.geojson", silent)
