import json

import pytest
import shapely
from django.core.management import call_command

from hub.errors import HubError
from hub.footprints.offset import set_offset
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import claim
from labeling.tasks.exporting import exported_features
from labeling.tasks.importing import import_labels
from labeling.tasks.unmatched import unmatched_file
from tests.play import add_footprint, box_in, finish, geojson_file, small_project, task_at


@pytest.fixture
def project(db, town):
    return small_project("damage", town, "damage")


@pytest.fixture
def task(project):
    return task_at(project, 0, 0)


@pytest.fixture
def bring(project, task, tmp_path):
    def run(*graded, column="damage", into=project, licence=""):
        shapes, rows = [shape for shape, _ in graded], [{column: grade} for _, grade in graded]
        labels = geojson_file(tmp_path / "grades.geojson", shapes, rows)
        area = geojson_file(tmp_path / "in.geojson", [task.geometry])
        return import_labels(into, labels, area, silent, licence)

    return run


def grades(project):
    return dict(project.labels.values_list("footprint", "class_name"))


def test_polygons_and_points_join_footprints_and_keep_their_shape(project, task, bring):
    first, second, third = (add_footprint(project, box_in(task, east, 10)) for east in (5, 25, 45))
    report = bring(
        (box_in(task, 7, 11), "Destroyed"),
        (second.geometry.centroid, "no-damage"),
        (box_in(task, 45, 4).centroid, "minor damage"),
        licence="CC-BY-NC-4.0",
    )
    assert report[:-1] == ["Imported 3 labels, finishing 1 task."]
    assert grades(project) == {first.pk: "destroyed", second.pk: "no-damage", third.pk: "minor-damage"}
    label = project.labels.get(footprint=first)
    assert (label.geometry, label.licence) == (first.geometry, "CC-BY-NC-4.0 AND ODbL-1.0")


def test_a_polygon_on_free_ground_becomes_a_footprint_once(project, task, bring):
    roof = box_in(task, 5, 10)
    assert "1 shape added to the footprints." in bring((roof, "destroyed"), column="class")
    assert "1 shape of an earlier import replaced." in bring((roof, "no-damage"))
    assert grades(project) == {project.footprints.get().pk: "no-damage"}


def test_what_has_no_grade_is_left_for_people(project, task, bring, mapper):
    graded, unmentioned, blank, disputed = (
        add_footprint(project, box_in(task, 5, n)) for n in (2, 22, 42, 62)
    )
    report = bring(
        (graded.geometry, "destroyed"),
        (blank.geometry, " "),
        (disputed.geometry, "destroyed"),
        (disputed.geometry, "no-damage"),
        (box_in(task, 40, 40), "un-classified"),
        (box_in(task, 40, 10).centroid, "destroyed"),
        (box_in(task, 2, 15, 25, 22), "destroyed"),
    )
    assert set(report[:-1]) == {
        "Imported 1 label, finishing 0 tasks and reaching into 1 more.",
        "1 shape skipped: no grade.",
        "1 shape skipped: unknown class 'un-classified'.",
        "1 shape left out: no single footprint within 5 m.",
        "1 shape left out: overlapping footprints but matching none.",
        "2 shapes left out: different grades for one footprint.",
        "1 shape added to the footprints.",
        "Left for people to grade: 4 footprints in the complete area.",
    }
    assert grades(project) == {graded.pk: "destroyed"}
    given = assignment(claim(project, mapper, "map", task.pk))
    assert (len(given.labels), len(given.footprints), unmentioned in given.footprints) == (1, 4, True)


def test_grades_that_join_nothing_change_nothing(project, task, bring):
    for arguments, column, cause in [
        ((box_in(task, 5, 5), "flat"), "state", "has no grades in a column named damage.*It has state"),
        ((box_in(task, 5, 5), "flat"), "damage", "it has 'flat'"),
        ((box_in(task, 5, 5).centroid, "destroyed"), "damage", "No grade in grades.geojson could be stored"),
        (
            (shapely.LineString(box_in(task, 5, 5).exterior.coords[:3]), "destroyed"),
            "damage",
            "no polygons or points",
        ),
    ]:
        with pytest.raises(HubError, match=cause):
            bring(arguments, column=column)
    assert (project.footprints.count(), project.tasks.exclude(state="idle").count()) == (0, 0)


def test_people_are_never_overridden_but_a_reopened_import_is(project, task, bring, mapper, validator):
    first = add_footprint(project, box_in(task, 5, 10))
    bring((first.geometry, "destroyed"))
    second = add_footprint(project, box_in(task, 25, 10))
    assert bring((first.geometry, "no-damage"), (second.geometry, "no-damage"))[0].startswith("Imported 2")

    third = add_footprint(project, box_in(task, 45, 10))
    finish(
        task, mapper, validator, [Drawn(None, "destroyed", footprint=e.pk) for e in (first, second, third)]
    )
    with pytest.raises(HubError, match="people have already mapped"):
        bring((first.geometry, "no-damage"), (box_in(task, 5, 40), "no-damage"))
    assert (set(grades(project).values()), project.footprints.count()) == ({"destroyed"}, 3)


@pytest.mark.parametrize("east", [5, 25])
def test_grades_join_in_the_footprints_frame_or_in_the_imagerys(project, task, bring, east):
    footprint = add_footprint(project, box_in(task, 5, 10))
    set_offset(project, 20, 0)
    bring((box_in(task, east, 10), "destroyed"))
    assert (grades(project), project.footprints.count()) == ({footprint.pk: "destroyed"}, 1)


def test_cells_are_graded_but_never_added(town, task, bring):
    cells = small_project("cells", town, "presence")
    name = cells.recipe.class_names[1]
    report = bring(
        (box_in(task, 5, 5).centroid, name), (box_in(task, 50, 50), name), into=cells, column="class"
    )
    assert "1 shape left out: no grid cell matches." in report
    assert (list(grades(cells).values()), cells.footprints.count()) == ([name], 48)


def test_a_column_of_unosats_is_found_by_its_values(project, task, tmp_path, capsys):
    words = ["Destroyed", "Severe Damage", "Moderate Damage", "No Visible Damage", "Possible Damage"]
    roofs = [add_footprint(project, box_in(task, 2 + 14 * n, 10)) for n in range(len(words))]
    points = [*(each.geometry.centroid for each in roofs), box_in(task, 30, 50).centroid]
    rows = [
        {"SiteID": n, "Class": "Building", "Main_Dmg": word} for n, word in enumerate([*words, "Destroyed"])
    ]
    area = geojson_file(tmp_path / "in.geojson", [task.geometry])

    def run(rows, *options):
        file = geojson_file(tmp_path / "sites.geojson", points, rows)
        call_command("labels", "import", "damage", file, "--complete-in", area, *options)
        return [said["damage"] for _, _, said in exported_features(project, project.labels.all())]

    assert run(rows) == ["destroyed", "major-damage", "minor-damage", "no-damage"]
    report, path = capsys.readouterr().out, unmatched_file(project)
    assert ("from the column 'Main_Dmg'" in report, str(path) in report) == (True, True)
    left = [each["properties"] for each in json.loads(path.read_text())["features"]]
    assert [(each["SiteID"], each["unmatched"]) for each in left] == [
        (4, "unknown class 'Possible Damage'"),
        (5, "no single footprint within 5 m"),
    ]
    later = [row | {"Main_Dmg_2": "Destroyed"} for row in rows]
    with pytest.raises(HubError, match=r"Several columns.*Main_Dmg, Main_Dmg_2"):
        run(later)
    with pytest.raises(HubError, match="has no column 'Dmg'"):
        run(later, "--column", "Dmg")
    assert run(later, "--column", "main_dmg_2") == ["destroyed"] * 5
