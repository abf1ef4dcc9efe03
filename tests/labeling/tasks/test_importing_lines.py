import pytest
import shapely

from hub.errors import HubError
from hub.geo.lines import metres_long
from hub.progress import silent
from labeling.tasks.exporting import exported_features
from labeling.tasks.finished import truth
from labeling.tasks.importing import import_labels
from tests.play import add_footprint, box_in, geojson_file, line_in, small_project, task_at


@pytest.fixture
def project(db, town):
    return small_project("roads", town, "roads")


@pytest.fixture
def bring(project, tmp_path):
    def run(shapes, complete=project.area, properties=None):
        labels = geojson_file(tmp_path / "roads.geojson", shapes, properties)
        return import_labels(project, labels, geojson_file(tmp_path / "in.geojson", [complete]), silent)

    return run


def metres(project):
    return sum(metres_long(label.geometry) for label in project.labels.all())


def test_a_road_is_cut_at_borders_and_leaves_whole(project, bring):
    road = line_in(task_at(project, 0, 0), (5, 10), (100, 40), (200, 20))
    for _ in range(2):
        assert bring([road], properties=[{"surface": "paved"}])[0] == "Imported 3 labels, finishing 12 tasks."
    for label in project.labels.all():
        assert label.submission.task.geometry.buffer(1e-10).covers(label.geometry)
    ((_, line, properties),) = exported_features(project, project.labels.all())
    assert line.hausdorff_distance(road) < 1e-10
    assert (properties["surface"], properties["origin"]) == ("paved", "imported")


def test_a_road_stops_at_the_complete_area_and_a_second_import_replaces_only_its_own_part(project, bring):
    task = task_at(project, 0, 0)
    road = line_in(task, (5, 10), (65, 10))
    bring([road], box_in(task, 0, 0, 45, 50))
    assert metres(project) == pytest.approx(40, abs=0.01)
    bring([road], box_in(task, 25, 0, 45, 50), [{"surface": "paved"}])
    lengths = {label.attributes.get("surface"): metres_long(label.geometry) for label in project.labels.all()}
    assert lengths == pytest.approx({None: 20, "paved": 40}, abs=0.01)


def test_a_road_along_a_border_is_stored_once(project, bring):
    _, south, east, north = task_at(project, 1, 1).geometry.bounds
    road = shapely.LineString([(east, south), (east, north)])
    bring([road])
    assert metres(project) == pytest.approx(metres_long(road))


def test_an_unknown_road_is_not_background_and_a_mapped_one_is_kept(project, bring):
    task = task_at(project, 0, 0)
    road, canal, mapped = (line_in(task, (5, north), (60, north)) for north in (10, 30, 50))
    for shape in (road, mapped):
        add_footprint(project, shape)
    report = bring([road, canal], properties=[{}, {"class": "canal"}])
    assert "1 shape skipped: unknown class 'canal'." in report
    assert sorted(project.labels.values_list("licence", flat=True)) == ["CC-BY-4.0", "ODbL-1.0"]
    assert not truth(project).known.intersects(canal)


def test_polygons_are_no_roads(project, bring, roofs):
    with pytest.raises(HubError, match="holds no lines, so it cannot be labels of roads"):
        bring(roofs)
    assert not project.tasks.exclude(state="open").exists()


def test_each_row_keeps_its_licence_and_one_that_cannot_be_read_is_closed(project, bring):
    terms = ["odbl-1.0 AND CC-BY-NC-4.0", None, "ask me first"]
    roads = [line_in(task_at(project, 0, 0), (5, north), (60, north)) for north in (10, 30, 50)]
    bring(roads, properties=[{"license": each} for each in terms])
    assert list(project.labels.order_by("pk").values_list("licence", flat=True)) == [
        "ODbL-1.0 AND CC-BY-NC-4.0",
        "CC-BY-4.0",
        "LicenseRef-proprietary",
    ]
    assert project.uses_osm


def test_an_exports_test_labels_on_other_ground_are_reported(project, bring):
    road = line_in(project.tasks.filter(split="train").first(), (5, 10), (60, 10))
    report = bring([road], properties=[{"split": "test"}])
    assert "1 shape marked test in the file, but outside the test split here." in report
