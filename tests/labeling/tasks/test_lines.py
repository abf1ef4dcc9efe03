import json

import osmium
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.geo.lines import chains, cut_to, line_parts
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.claims import claim
from tests.play import box_in, geojson_file, line_in, map_task, small_project, task_at


@pytest.fixture
def project(db, town):
    return small_project("town", town, "roads", policy="solo")


def test_a_road_is_cut_at_borders_and_joined_on_export(project, mapper, other_mapper, api):
    row = [task_at(project, column, 1) for column in range(3)]
    road = line_in(row[0], (10, 30), (100, 40), (200, 20))
    for task, user, line in zip(
        row, [mapper, other_mapper, mapper], [road, road.reverse(), road], strict=True
    ):
        assert task.geometry.buffer(1e-12).covers(map_task(task, user, [line]).labels.get().geometry)

    (feature,) = json.loads(b"".join(api(mapper).get("/api/projects/town/labels/")))["features"]

    assert shapely.geometry.shape(feature["geometry"]).hausdorff_distance(road) < 1e-9
    assert (len(feature["properties"]["labels"]), feature["properties"]["author"]) == (3, None)


def test_each_task_answers_for_its_own_stretch_of_a_footprint(project, mapper, tmp_path):
    west, east = task_at(project, 0, 1), task_at(project, 1, 1)
    road = line_in(west, (10, 30), (120, 30))
    file = geojson_file(tmp_path / "roads.geojson", [road, box_in(west, 5, 5)])
    assert import_footprints(project, file, silent)[:2] == [
        "Added 1 footprint.",
        "1 shape skipped: not a line.",
    ]
    map_task(west, mapper, [Drawn(road, footprint=project.footprints.get().pk)])

    (stretch,) = assignment(claim(project, mapper, "map", east.pk)).footprints

    assert stretch.geometry.equals(road & east.geometry)
    with pytest.raises(HubError, match="needs an answer"):
        map_task(east, mapper)
    assert map_task(east, mapper, [line_in(east, (0, 31), (44, 31))]).labels.count() == 1


def test_roads_come_from_osm_once(project, tmp_path):
    road = line_in(task_at(project, 0, 1), (10, 30), (60, 30))
    with osmium.SimpleWriter(tmp_path / "roads.osm.pbf") as writer:
        for number, corner in enumerate(road.coords, 1):
            writer.add_node(osmium.osm.mutable.Node(id=number, location=corner))
        for number, nodes in enumerate([[1, 2], [2, 99]], 1):
            writer.add_way(osmium.osm.mutable.Way(id=number, nodes=nodes, tags={"highway": "track"}))
    report = import_footprints(project, tmp_path / "roads.osm.pbf", silent)
    import_footprints(project, geojson_file(tmp_path / "again.geojson", [road]), silent)
    assert report == ["Added 1 footprint.", "1 shape skipped: missing nodes.", "Those skipped are way/2."]
    assert (project.footprints.get().source_id, project.footprints.get().licence) == ("way/1", "ODbL-1.0")


@pytest.mark.parametrize(
    ("places", "cause"),
    [
        (None, "must be a line"),
        ([(5, 5), (5, 5)], "too small"),
        ([(-30, 5), (-5, 5)], "lies outside"),
        ([(-30, 5), (0, 5)], "lies outside"),
    ],
)
def test_a_bad_line_is_refused(project, mapper, places, cause):
    task = task_at(project, 1, 1)
    with pytest.raises(HubError, match=cause):
        map_task(task, mapper, [line_in(task, *places) if places else box_in(task, 5, 5)])


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(1, 40), st.integers(-90, 90)), min_size=2, max_size=8))
def test_cutting_and_joining_gives_the_line_back(steps):
    xs = [sum(step for step, _ in steps[: index + 1]) for index in range(len(steps))]
    line = shapely.LineString(
        [((x + 0.37) / 1e5, (y + 0.29) / 1e5) for x, (_, y) in zip(xs, steps, strict=True)]
    )
    cells = [shapely.box(x / 1e3, y / 1e3, (x + 1) / 1e3, (y + 1) / 1e3) for x in range(4) for y in (-1, 0)]
    pieces = [(piece, side) for side, cell in enumerate(cells) for piece in line_parts(cut_to(line, cell))]
    ((members, whole),) = chains(*zip(*pieces, strict=True))
    assert (len(members), whole.length) == (len(pieces), pytest.approx(line.length, abs=2e-6))
