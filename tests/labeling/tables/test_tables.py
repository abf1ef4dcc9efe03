import csv
from collections import Counter

import pytest
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.errors import HubError
from hub.footprints.offset import set_offset
from hub.progress import silent
from hub.projects.models import Project
from labeling.jobs import import_file
from labeling.tables.splits import draw_groups
from labeling.tasks.answers import Drawn
from labeling.tasks.areas import prioritise
from labeling.tasks.batches import ask_about, askable, footprints_by_split, groups_of
from labeling.tasks.claims import claim
from labeling.tasks.models import Label, Task
from labeling.tasks.totals import totals
from tests.play import geojson_file, map_task, run_jobs
from tests.surveys import table_project


def test_rows_become_footprints_with_no_place_and_groups_stay_whole(project):
    first = project.footprints.get(source_id="H1")
    assert (first.geometry, first.columns) == (None, {"age": 1, "walls": "brick", "note": "=1+1"})
    assert project.footprints.get(source_id="H2").columns == {"age": 2}
    assert not Task.objects.exclude(geometry=None, x=None).exists()
    assert Counter(project.labels.values_list("class_name", "geometry")) == {
        (name, None): 50 for name in ("low", "medium", "near-complete")
    }
    groups, splits = groups_of(project), footprints_by_split(project)
    assert [len(keys) for keys in splits.values()] == [160, 20, 20]
    assert [len({groups[key] for key in keys}) for keys in splits.values()] == [16, 2, 2]
    for refused in (lambda: set_offset(project, 1, 1), lambda: prioritise(project)):
        with pytest.raises(HubError, match="on a table alone"):
            refused()


@settings(max_examples=60)
@given(st.lists(st.integers(1, 5000), min_size=3, max_size=60), st.text(max_size=3))
def test_every_split_gets_a_group_and_about_its_share(sizes, seed):
    sizes = {str(place): size for place, size in enumerate(sizes)}
    rows = Counter()
    for group, split in draw_groups(sizes, seed).items():
        rows[split] += sizes[group]
    assert (len(rows), rows.total()) == (3, sum(sizes.values()))
    assert all(
        abs(rows[split] - rows.total() / 10) <= max(sizes.values()) for split in ("validation", "test")
    )


def test_the_model_people_and_later_files_share_out_the_rest(project, mapper, tmp_path):
    free = askable(project)
    ask_about(project, [free[:3]])
    (batch,) = ask_about(project, [free[2:6]])
    assert askable(project) == free
    assert claim(project, mapper, "map").task == batch
    map_task(batch, mapper, [Drawn(class_name="low", footprint=free[2])], "split")
    for half in batch.quarters.all():
        map_task(half, mapper, [Drawn(class_name="low", footprint=each.pk) for each in half.members.all()])

    answers = tmp_path / "answers.csv"
    lines = [f"H{n};3" for n in range(4, 201, 4)] + ["H1;2", "H2;9", "H3;1", "H3;2", "H0;1"]
    answers.write_text("\n".join(["House;Damage grade", *lines]))
    assert import_file(project, answers, None, silent) == [
        "Imported 47 labels.",
        "4 answers left out: people have already mapped their task.",
        "2 answers left out: different answers for one id.",
        "1 answer skipped: the answer '9' does not fit the recipe.",
        "1 answer left out: no row of the project has the id.",
        "1 answer of an earlier import replaced.",
    ]
    assert (totals(project).percent_accepted, project.labels.count()) == (100, 200)

    call_command("labels", "export", "survey", "--out", str(out := tmp_path / "out.csv"))
    rows = {row["house"]: row for row in csv.DictReader(out.read_text("utf-8-sig").splitlines())}
    assert [rows["H1"][name] for name in ("village", "damage_grade", "note")] == [
        "village 1",
        "medium",
        "'=1+1",
    ]
    assert Counter(row["origin"] for row in rows.values()) == {"imported": 196, "drawn": 4}
    assert "Asha" not in out.read_text("utf-8-sig")


def test_a_table_that_cannot_work_leaves_nothing_behind(db, survey):
    for recipe, columns, cause in [
        ("buildings", {"group": "village"}, "needs a recipe that grades"),
        ("earthquake-damage", {"group": "town"}, "has no column town. It has house, village"),
        ("earthquake-damage", {"group": "owner"}, "too few different values"),
        ("earthquake-damage", {"group": "walls"}, "Rows without one: 67. The first is row 2"),
        ("earthquake-damage", {"group": "village", "key": "age"}, "more than once"),
        (
            "earthquake-damage",
            {"group": "village", "answer": "walls"},
            "it has 'brick', and the recipe takes low",
        ),
        ("earthquake-damage", {"group": "damage_grade"}, "both the answer and the group"),
    ]:
        with pytest.raises(HubError, match=cause):
            table_project(survey, recipe, **columns)
    assert not Project.objects.exists()


def test_districts_keep_their_shapes_and_numbers_through_the_api(api, organiser, tmp_path):
    shapes = [shapely.box(80 + n, 27, 81 + n, 28) for n in range(6)]
    rows = [{"name": f"D{n}", "lights": n / 2, "poverty": ["12,5 %", "40", None][n % 3]} for n in range(6)]
    file = SimpleUploadedFile("d.geojson", geojson_file(tmp_path / "d.geojson", shapes, rows).read_bytes())
    client = api(organiser)
    client.post("/api/projects/", {"name": "Poor", "recipe": "poverty"})

    sent = client.post(
        "/api/projects/poor/table/", {"file": file, "group": "name", "id": "name"}, "multipart"
    )
    run_jobs()

    assert sent.status_code == 202
    assert sorted(Label.objects.values_list("value", flat=True)) == [12.5, 12.5, 40, 40]
    assert Label.objects.get(footprint__source_id="D1").geometry.equals(shapes[1])
    given = client.post("/api/projects/poor/claim/").json()
    assert given["footprints"][0]["geometry"]["type"] == "Polygon"
    assert (
        client.get("/api/projects/poor/table/")
        .content.decode("utf-8-sig")
        .splitlines()[1]
        .startswith('"D0",12.5,0.0,')
    )
