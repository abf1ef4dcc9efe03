"""Only finished ground says "nothing here"."""

import pytest

from hub.footprints.importing import import_footprints
from hub.progress import silent
from labeling.tasks.finished import truth
from tests.play import box_in, finish, judge, map_task, osm_file, task_at


@pytest.fixture
def task(project):
    project.tasks.update(split="train")
    return task_at(project, 1, 1)


def spot(task, east, north):
    return box_in(task, east, north, 0.1, 0.1)


def test_work_counts_only_while_it_is_accepted(project, task, mapper, validator, expert):
    map_task(task, mapper, [box_in(task, 30, 30)])
    assert truth(project).known.is_empty
    judge(task, validator, "accept")
    assert len(truth(project).labels) == 1
    judge(task, expert, "overturn")
    assert truth(project).known.is_empty


def test_an_empty_task_is_a_negative_example(project, task, mapper, validator):
    finish(task, mapper, validator)
    assert truth(project).labels == []
    assert truth(project).known.contains(spot(task, 30, 30))


def test_the_strip_beside_an_unfinished_neighbour_is_unknown_except_under_labels(
    project, task, mapper, validator
):
    finish(task, mapper, validator, [box_in(task, 1, 50)])
    known = truth(project).known
    assert not known.intersects(spot(task, 7, 30))
    assert known.contains(spot(task, 9, 30))
    assert known.contains(spot(task, 3, 53))

    reaching_in = box_in(task, -8, 20, 12, 8)
    finish(task_at(project, 0, 1), mapper, validator, [reaching_in])
    here = truth(project, within=task.geometry)
    assert here.known.contains(spot(task, 2, 40))
    assert reaching_in in [label.geometry for label in here.labels]
    assert not here.known.intersects(spot(task, -2, 40))


def test_a_footprint_is_background_only_once_a_person_says_that_it_is_gone(
    project, task, mapper, validator, tmp_path
):
    gone, later = box_in(task, 20, 20), box_in(task, 40, 40)
    import_footprints(project, osm_file(tmp_path / "a.osm", [gone]), silent)
    map_task(task, mapper, gone=[project.footprints.get().pk])
    judge(task, validator, "accept")
    import_footprints(project, osm_file(tmp_path / "b.osm", [gone, later]), silent)
    assert truth(project).known.contains(gone)
    assert not truth(project).known.intersects(later.centroid)


def test_test_labels_stay_out_even_where_they_reach_into_training_ground(project, task, mapper, validator):
    held_out, reaching_in = task_at(project, 0, 1), box_in(task, -8, 20, 12, 8)
    project.tasks.filter(pk=held_out.pk).update(split="test")
    finish(task, mapper, validator)
    finish(held_out, mapper, validator, [reaching_in])
    taught = truth(project, ["train", "validation"])
    assert taught.labels == []
    assert not taught.known.intersects(spot(task, 2, 24))
    assert not taught.known.intersects(spot(held_out, 30, 30))
