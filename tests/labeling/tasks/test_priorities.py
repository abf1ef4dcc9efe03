import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.geo.geojson import geometry_json
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.priorities import interleaved


def served(train, validation, test):
    splits = ["train"] * train + ["validation"] * validation + ["test"] * test
    priorities = interleaved(splits)
    return [
        splits[index] for index in sorted(range(len(splits)), key=lambda index: -priorities[index])
    ], priorities


@given(st.integers(1, 200), st.integers(0, 40), st.integers(0, 200))
def test_training_comes_first_and_priorities_stay_in_their_tier(train, validation, test):
    order, priorities = served(train, validation, test)
    assert order[0] == "train"
    assert all(0 < priority < 1 for priority in priorities)


def test_a_large_project_gets_blind_tasks_early_and_then_at_an_even_pace():
    order, _ = served(800, 100, 100)
    assert (order[:20].count("validation"), order[:30].count("test")) == (4, 4)
    assert order[400:600].count("validation") == pytest.approx(20, abs=2)


def test_the_organisers_area_comes_first_until_it_is_cleared(project, organiser, mapper, api):
    before = list(in_serving_order(project.tasks.all()))
    for task in before[-2:]:
        reply = api(organiser).put("/api/projects/town/priority/", {"area": geometry_json(task.geometry)})
        assert reply.json()["report"] == ["Priority now goes to 1 task."]
    assert claim(project, mapper, "map").task == before[-1]
    api(organiser).put("/api/projects/town/priority/")
    assert list(in_serving_order(project.tasks.all())) == before
