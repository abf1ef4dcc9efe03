import numpy as np

from hub.geo.plane import to_plane
from hub.jobs.models import Job
from labeling.tasks.claims import in_serving_order
from labeling.tasks.priorities import put_first
from tests.play import run_jobs
from training.learners.ordering import teaching_order
from training.scheduling import schedule

TOWN, FOREST, FIELD = np.eye(3)


def test_each_kind_of_ground_comes_before_a_second_of_any():
    looks = np.array([TOWN, TOWN, TOWN, FOREST, FOREST, FIELD])
    order = teaching_order(looks, looks[:0], np.ones(6))
    assert order[:3] == [0, 3, 5]
    assert sorted(order) == list(range(6))


def test_finished_kinds_wait_and_doubt_decides_among_the_rest():
    looks = np.array([TOWN, TOWN, FOREST, FIELD])
    assert teaching_order(looks, np.array([TOWN]), np.array([9, 9, 1, 3]))[:2] == [3, 2]


def test_the_hub_reorders_train_tasks_within_the_organisers_priorities(project, learner, monkeypatch):
    before = list(in_serving_order(project.tasks.all()))
    *_, urgent, odd = [task for task in before if task.split == "train"]
    put_first(project, urgent.geometry)
    places = dict(project.tasks.exclude(split="train").values_list("pk", "priority"))
    monkeypatch.setattr(
        learner, "appearance", lambda _, region: FOREST if region == to_plane(odd.geometry) else TOWN
    )
    for _ in range(2):
        schedule()
        run_jobs()

    first, *others = in_serving_order(project.tasks.filter(split="train"))
    assert first == urgent
    assert odd in others[:2]
    assert dict(project.tasks.exclude(split="train").values_list("pk", "priority")) == places
    assert Job.objects.get().state == "done"
