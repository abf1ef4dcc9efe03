import pytest
from pyproj import Geod
from shapely import Point

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.footprints.offset import set_offset
from hub.geo.plane import shifted
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.claims import claim
from labeling.tasks.submitting import submit
from tests.play import add_footprint, box_in, drawn, finish, geojson_file, task_at


def lies_at(shape, task, east, north):
    return shape.hausdorff_distance(box_in(task, east, north)) < 1e-8


def test_it_moves_old_and_new_footprints_but_no_label(project, mapper, validator, organiser, api, tmp_path):
    task = task_at(project, 1, 1)
    old = add_footprint(project, box_in(task, 10, 10))
    finish(task, mapper, validator, [Drawn(old.geometry, footprint=old.pk)])

    for east, north in [(30, 30), (3, -2)]:
        assert (
            api(organiser).put("/api/projects/town/offset/", {"east": east, "north": north}).status_code
            == 200
        )
    file = geojson_file(tmp_path / "more.geojson", [box_in(task, 10, 10), box_in(task, 40, 40)])
    for _ in range(2):
        import_footprints(project, file, silent)

    first, second = project.footprints.order_by("pk")
    assert lies_at(first.geometry, task, 13, 8)
    assert lies_at(second.geometry, task, 43, 38)
    assert lies_at(project.labels.get().geometry, task, 10, 10)
    assert project.footprints.filter(geometry__intersects=box_in(task, 50, 38, 0.5, 0.5)).get() == second


def test_a_mapper_at_work_can_still_submit(project, mapper):
    task = task_at(project, 1, 1)
    leaving, _coming = (add_footprint(project, box_in(task, east, 30)) for east in (66, -6))
    lease = claim(project, mapper, "map", task.pk)
    set_offset(project, 8, 0)
    assert submit(lease, drawn([], gone=[leaving.pk])).gone == [leaving.pk]


@pytest.mark.parametrize("east", [101, float("nan"), float("inf")])
def test_an_absurd_offset_is_refused(project, east):
    with pytest.raises(HubError, match="100 m at most"):
        set_offset(project, east, 0)


def test_metres_are_metres_far_from_the_equator():
    moved = shifted(Point(25, 60), 30, 40)
    assert Geod(ellps="WGS84").inv(25, 60, moved.x, moved.y)[2] == pytest.approx(50, rel=0.005)
