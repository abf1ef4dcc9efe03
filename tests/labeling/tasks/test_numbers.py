"""Grades that are numbers."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import HubError
from hub.progress import silent
from hub.recipes.numbers import fits, nearness, presentable
from hub.recipes.recipe import Number
from hub.tables import numbers_among
from labeling.consensus.combining import combine
from labeling.tasks.answers import Drawn
from labeling.tasks.exporting import exported_features
from labeling.tasks.importing import import_labels
from tests.play import add_footprint, box_in, geojson_file, map_task, small_project, task_at

SHARE = Number(unit="%", least=0, most=100)
amounts = st.floats(-1e9, 1e9)


@pytest.fixture
def project(db, town):
    return small_project("rates", town, "poverty")


@pytest.fixture
def task(project):
    return task_at(project, 1, 1)


@pytest.fixture
def districts(project, task):
    return [add_footprint(project, box_in(task, east, 5)) for east in (5, 25, 45)]


def numbers(districts, *values):
    return [Drawn(footprint=each.pk, value=value) for each, value in zip(districts, values, strict=False)]


@given(amounts, amounts, st.sampled_from([SHARE, Number(), Number(least=0.123), Number(least=-1, most=1)]))
def test_nearness_is_mutual_and_a_suggestion_is_always_allowed(one, other, number):
    assert (
        0 <= nearness(number, one, other) == nearness(number, other, one) <= nearness(number, one, one) == 1
    )
    assert fits(number, presentable(number, one))


def test_a_column_has_one_decimal_mark():
    assert numbers_among("f", "c", {"1,234", "12,5 %", "n/a", ""}, "%") == {"1,234": 1.234, "12,5 %": 12.5}
    assert numbers_among("f", "c", {"1,234.5", "1e-07", "inf"}) == {"1,234.5": 1234.5, "1e-07": 1e-7}
    with pytest.raises(HubError, match="decimals or thousands"):
        numbers_among("f", "c", {"1,234"})


def test_the_api_checks_numbers_and_hands_them_on(task, districts, mapper, other_mapper, api):
    def claimed(client):
        return client.post("/api/projects/rates/claim/", {"task": task.pk}).json()

    client = api(mapper)
    url = f"{claimed(client)['lease']['url']}submit/"

    def send(*values):
        labels = [{"footprint": districts[0].pk, "value": value} for value in values]
        return client.post(url, {"labels": labels, "ending": "give_back"})

    for values, cause in [([None], "has no number"), ([101], "not from 0 to 100"), ([1, 2], "two grades")]:
        assert cause in send(*values).json()["detail"]
    assert [send(value).status_code for value in ("nan", "inf", "many", 0)] == [400, 400, 400, 200]
    assert [each["value"] for each in claimed(api(other_mapper))["labels"]] == [0]


def test_the_consensus_is_the_median_and_a_spread_is_contested(
    project, task, districts, mapper, other_mapper, validator
):
    project.policy, project.votes = "consensus", 3
    project.save()
    answers = {mapper: (10, 50, 0), other_mapper: (14, 55, 40), validator: (90, 52, 80)}
    votes = [map_task(task, who, numbers(districts, *values)) for who, values in answers.items()]

    labels = task.latest.labels.order_by("footprint")
    assert [(each.value, round(3 * each.agreement)) for each in labels] == [(14, 2), (52, 3), (40, 1)]
    assert (task.state, task.latest.reason) == ("submitted", "dissent")
    settled = combine(project, [votes[0], votes[0], votes[2]])
    assert (settled.is_contested, [each.value for each in settled.labels]) == (False, [10, 50, 0])


def test_numbers_are_imported_and_exported(project, task, districts, tmp_path, organiser, api):
    first, second, third = (each.geometry for each in districts)
    rows = [
        (first, "12,5"),
        (second.centroid, "10"),
        (box_in(task, 26, 6, 1, 1).centroid, "30 %"),
        (third, "-9999"),
        (box_in(task, 5, 40), "no data"),
    ]
    file = geojson_file(tmp_path / "f.geojson", [s for s, _ in rows], [{"Poverty": v} for _, v in rows])
    area = geojson_file(tmp_path / "in.geojson", [task.geometry])

    def exported():
        features = list(exported_features(project, project.labels.all()))
        assert sorted(said["poverty"] for _, _, said in features) == [12.5, 20]
        return geojson_file(file, *([each[part] for each in features] for part in (1, 2)))

    assert {
        "2 shapes averaged with the other points in one footprint.",
        "1 shape skipped: its number is outside the recipe's limits.",
        "1 shape skipped: 'no data' is not a number.",
    } < set(import_labels(project, file, area, silent))
    address = "/api/projects/rates/labels/unmatched/"
    unmatched = json.loads(api(organiser).get(address).getvalue())["features"]
    assert [each["properties"]["Poverty"] for each in unmatched] == ["-9999", "no data"]

    assert "2 shapes of an earlier import replaced." in import_labels(project, exported(), area, silent)
    assert exported().exists()
    assert api(organiser).get(address).status_code == 404
