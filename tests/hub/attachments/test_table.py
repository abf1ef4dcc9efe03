import json

import pytest

from hub.attachments.attaching import attach, remove
from hub.attachments.columns import column_sources, inputs_version
from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.progress import silent
from labeling.tasks.importing import import_labels
from tests.hub.attachments.files import beside, columns, written
from tests.play import add_footprint, box_in, geojson_file, small_project, task_at

SURVEY = """\
Building;Age;Walls;Damage;Verdict;Class
7;12,5;brick;3;Destroyed;a
8;;stone;1;no damage;b
10;40;mud;2;Minor;c
11;1;mud;2;Minor;c
12;2;mud;2;Minor;c
"""


def test_a_key_joins_now_and_later_and_never_brings_the_answer(street, tmp_path):
    file, versions = written(tmp_path / "survey.csv", SURVEY), [inputs_version(street)]
    street.footprints.update(columns={"Age": 1})
    for key, cause in [
        ("", "needs columns of longitude"),
        ("Building", r"have .* ref \(007\)"),
        ("x", "no column x"),
    ]:
        with pytest.raises(HubError, match=cause):
            attach(street, "table", file, silent, key=key)

    report = "\n".join(attach(street, "table", file, silent, key="building=REF"))
    first = {"Age": 1, "survey_Age": 12.5, "Walls": "brick"}
    assert columns(street) == [first, {"Age": 1, "Walls": "stone"}, {"Age": 1}]
    assert column_sources(street) == dict.fromkeys(first, "table")
    assert "2 of 3 buildings" in report
    assert "Keys that no footprint has: 3 (10, 11, 12)" in report
    assert all(f"The column {name} is left out" in report for name in ("Damage", "Verdict", "Class"))
    versions.append(inputs_version(street))

    task = task_at(street, 1, 1)
    import_footprints(
        street, geojson_file(tmp_path / "more.geojson", [box_in(task, 5, 5)], [{"ref": 10}]), silent
    )
    graded = geojson_file(
        tmp_path / "graded.geojson", [box_in(task, 25, 5)], [{"ref": 11, "damage": "minor"}]
    )
    import_labels(street, graded, geojson_file(tmp_path / "area.geojson", [task.geometry]), silent)
    assert [each["survey_Age"] for each in columns(street)[3:]] == [40, 1]
    versions.append(inputs_version(street))

    attach(street, "table", written(file, "ref,Floors\n9,2\n9,3\n"), silent)
    assert columns(street)[:3] == [{"Age": 1, "survey_rows": 0}] * 2 + [
        {"Age": 1, "Floors": 2.5, "survey_rows": 2}
    ]
    versions.append(inputs_version(street))
    remove(street, "survey")
    assert columns(street) == [{"Age": 1}] * 3 + [{}] * 2
    assert len({*versions, inputs_version(street)}) == 5
    assert not list((tmp_path / "files" / street.folder / "attachments").iterdir())


def test_osm_numbers_and_geojson_ids_are_keys(street, tmp_path):
    task = task_at(street, 1, 1)
    way = add_footprint(street, box_in(task, 5, 5))
    file = geojson_file(tmp_path / "more.geojson", [box_in(task, 25, 5)])
    collection = json.loads(file.read_text())
    collection["features"][0]["id"] = 52
    import_footprints(street, written(file, json.dumps(collection)), silent)
    attach(street, "table", written(tmp_path / "a.csv", f"osm_id,a\n{way.source_id[4:]},1\n"), silent)
    attach(street, "table", written(tmp_path / "b.csv", "ID,b\n52.0,2\n0,3\n"), silent)
    assert columns(street) == [{}, {}, {}, {"a": 1}, {"b": 2}]


def test_rows_in_a_cell_are_averaged_and_counted(db, town, tmp_path):
    project = small_project("cells", town, "presence")
    rows = [
        (*beside(project, 0, east), wealth, soil)
        for east, wealth, soil in [(0, 1, "a"), (3, 2, "b"), (6, 6, "b")]
    ]
    rows += [(*beside(project, 0, 0, 5000), 9, "c"), (0, 0, 9, "c"), ("", "", 9, "c")]
    lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
    report = attach(
        project, "table", written(tmp_path / "homes.csv", "GPS lon,GPS lat,wealth,soil\n" + lines), silent
    )
    assert columns(project)[:2] == [{"wealth": 3, "soil": "b", "homes_rows": 3}, {"homes_rows": 0}]
    assert {"Rows with no footprint within 15 m: 1.", "Rows with no position in decimal degrees: 2."} < set(
        report
    )
    with pytest.raises(HubError, match="look swapped"):
        attach(project, "table", written(tmp_path / "homes.csv", "lat,lon,wealth,soil\n" + lines), silent)
