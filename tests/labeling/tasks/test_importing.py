import pytest
import shapely

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.progress import silent
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import claim
from labeling.tasks.finished import truth
from labeling.tasks.importing import import_labels
from tests.play import box_in, finish, geojson_file, new_project, osm_file, task_at


@pytest.fixture
def bring(project, tmp_path):
    def run(shapes, complete, properties=None, into=project):
        labels = geojson_file(tmp_path / "labels.geojson", shapes, properties)
        return import_labels(into, labels, geojson_file(tmp_path / "in.geojson", [complete]), silent)

    return run


def standing(project):
    return sorted(shapely.normalize(label.geometry).wkb for label in project.labels.all())


def as_standing(shapes):
    return sorted(shapely.normalize(shape).wkb for shape in shapes)


def test_an_import_finishes_the_tasks_and_repeats_without_duplicates(project, roofs, bring):
    for replaced in ([], [f"{len(roofs)} shapes of an earlier import replaced."]):
        assert bring(roofs, project.area) == [
            f"Imported {len(roofs)} labels, finishing 12 tasks.",
            *replaced,
            f"Read {len(roofs)} shapes from labels.geojson (GeoJSON).",
        ]
        assert standing(project) == as_standing(roofs)
    assert set(project.tasks.values_list("state", "level")) == {("accepted", "unreviewed")}
    assert set(project.labels.values_list("origin", "licence")) == {("imported", "CC-BY-4.0")}


def test_only_ground_inside_the_area_is_finished_and_crossing_roofs_stay_whole(project, bring, mapper):
    task = task_at(project, 0, 0)
    half = box_in(task, 0, 0, 40, 50)
    inside, crossing, outside = box_in(task, 5, 5), box_in(task, 38, 20), box_in(task, 60, 20)
    assert "1 shape left out: outside the complete area." in bring([inside, crossing, outside], half)
    assert standing(project) == as_standing([inside, crossing])
    assert truth(project).certain.symmetric_difference(half).area < 1e-4 * half.area
    assert len(assignment(claim(project, mapper, "map", task.pk)).labels) == 2


def test_two_imports_add_up_to_a_finished_task(project, roofs, bring):
    west = box_in(task_at(project, 0, 2), -5, -5, 120, 300)
    bring(roofs, west)
    assert project.tasks.filter(state="accepted").count() == 3
    bring(roofs, project.area - west)
    assert project.tasks.filter(state="accepted").count() == 12
    assert standing(project) == as_standing(roofs)


def test_an_import_never_overrides_people(project, roofs, bring, mapper, validator):
    task = task_at(project, 0, 0)
    theirs = finish(task, mapper, validator, [box_in(task, 30, 30)])
    assert any("people have already mapped" in line for line in bring(roofs, project.area))
    assert project.tasks.get(pk=task.pk).accepted == theirs


def test_classes_default_when_missing_and_are_reported_when_unknown(project, town, bring):
    camp = new_project("camp", town / "image.tif", recipe="shelters")
    boxes = [box_in(task_at(project, 0, 0), 3 + 10 * n, 3) for n in range(3)]
    report = bring(boxes, camp.area, [{}, {"Class": " Facility"}, {"Class": "tree"}], into=camp)
    assert sorted(camp.labels.values_list("class_name", flat=True)) == ["facility", "shelter"]
    assert "1 shape skipped: unknown class 'tree'." in report


def test_a_roof_of_an_unknown_class_is_not_taught_as_background(project, bring):
    boxes = [box_in(task_at(project, 0, 0), 3 + 10 * n, 3) for n in range(2)]
    bring(boxes, project.area, [{}, {"class": "bulding"}])
    assert not truth(project).known.intersects(boxes[1].centroid)


def test_labels_from_osm_keep_its_licence(project, roofs, bring):
    bring(roofs[:2], project.area, [{"osm_id": 5, "roof:shape": "flat", "phone": "1"}] * 2)
    assert (
        list(project.labels.values_list("licence", "attributes"))
        == [("ODbL-1.0", {"roof:shape": "flat"})] * 2
    )


def test_a_file_of_another_place_finishes_nothing(project, bring):
    with pytest.raises(HubError, match="does not overlap"):
        bring([shapely.box(9, 9, 9.1, 9.1)], project.area)
    assert not project.tasks.exclude(state="open").exists()


@pytest.mark.parametrize("footprints_first", [True, False])
def test_footprints_that_an_import_leaves_bare_become_labels(
    project, roofs, bring, tmp_path, footprints_first
):
    steps = [
        lambda: import_footprints(project, osm_file(tmp_path / "half.osm", [*roofs[::2], roofs[1]]), silent),
        lambda: bring(roofs[1::2], project.area),
    ]
    for step in steps if footprints_first else reversed(steps):
        step()
    assert project.labels.count() == len(roofs)
    assert project.labels.filter(licence="ODbL-1.0").count() == len(roofs[::2])


def test_mixed_up_or_empty_files_erase_nothing(project, roofs, bring):
    bring(roofs, project.area)
    with pytest.raises(HubError, match="too large to be buildings"):
        bring([project.area], shapely.union_all(roofs))
    with pytest.raises(HubError, match="would erase"):
        bring([], project.area)
    assert standing(project) == as_standing(roofs)
