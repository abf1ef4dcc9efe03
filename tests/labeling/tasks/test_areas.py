"""Areas are cut at borders and joined on export, and suggestions of them and of lines give way to labels."""

import pytest
import shapely

from hub.errors import Conflict, HubError
from hub.geo.lines import metres_long, square_metres
from hub.progress import silent
from labeling.bridges.osm import offers
from labeling.bridges.studio import connecting
from labeling.consensus.combining import combine
from labeling.reviews.agreement import agreement
from labeling.tasks.exporting import exported_features
from labeling.tasks.importing import import_labels
from labeling.tasks.models import Label, Suggestion
from labeling.tasks.recording import record
from labeling.tasks.remainders import remainder
from labeling.tasks.submitting import Ending
from labeling.tasks.suggestions import offered, replace_suggestions
from labeling.tasks.surroundings import Surroundings
from stac_export.building.totals import SIZES
from tests.play import box_in, geojson_file, line_in, map_task, small_project, task_at


@pytest.fixture
def project(db, town):
    return small_project("town", town, "flood", policy="solo")


@pytest.fixture
def task(project):
    return task_at(project, 1, 1)


def test_a_lake_is_cut_at_borders_and_exported_whole(project, task, mapper, tmp_path):
    lake = box_in(task, -20, 10, 120, 40) - box_in(task, 70, 20, 15, 10)
    west = task_at(project, 0, 1)
    files = [geojson_file(tmp_path / f"{n}.geojson", [each]) for n, each in enumerate([lake, west.geometry])]
    import_labels(project, *files, silent)
    with pytest.raises(HubError, match="outside this task"):
        map_task(task, mapper, [box_in(task, 90, 10)])
    for each in (task, task_at(project, 2, 1)):
        map_task(each, mapper, [lake])

    assert all(each.submission.task.geometry.covers(each.geometry) for each in project.labels.all())
    ((_, whole, properties),) = exported_features(project, project.labels.all())
    assert whole.hausdorff_distance(lake) < 1e-8
    assert (shapely.get_num_coordinates(whole), len(properties["labels"])) == (10, 3)
    assert SIZES["area"][1](whole) == pytest.approx(4650, rel=0.01)
    for bridge in (offers, connecting):
        with pytest.raises(Conflict):
            bridge.require_suitable(project)


def test_a_split_task_shares_its_areas_and_suggestions_among_its_quarters(task, mapper):
    suggestion = Suggestion(
        geometry=box_in(task, 10, 55, 50, 10), model_id=1, class_name="water", confidence=0.9
    )
    replace_suggestions(task, 1, [suggestion])
    map_task(task, mapper, [box_in(task, 30, 30, 20, 20)], Ending.SPLIT)

    quarters = [Surroundings(each) for each in task.quarters.all()]
    drawn = [square_metres(label.geometry) for each in quarters for label in each.starting_labels]
    suggested = [square_metres(one.geometry) for each in quarters for one in offered(each)]
    assert (len(drawn), sum(drawn), len(suggested), sum(suggested)) == pytest.approx(
        (4, 400, 2, 500), rel=0.01
    )


def test_votes_agree_and_combine_by_ground_however_it_is_broken_up(project, task):
    answers = [
        [box_in(task, 10, 10, 40, 20)],
        [box_in(task, 10, 10, 20, 20), box_in(task, 30, 10, 24, 20)],
        [box_in(task, 10, 10, 44, 20), box_in(task, 10, 50)],
    ]
    labels = [[Label(geometry=each, class_name="water", origin="drawn") for each in one] for one in answers]
    assert agreement("area", labels[0], labels[1]) == 1
    assert agreement("area", labels[0], labels[2][1:]) < 0.4

    combined = combine(project, [record(task, each, kind="vote") for each in labels])

    (label,) = combined.labels
    assert square_metres(label.geometry) == pytest.approx(880, rel=0.01)
    assert not combined.is_contested


def test_a_suggested_area_keeps_what_is_not_mapped(task):
    suggested, mapped = box_in(task, 10, 10, 40, 20), box_in(task, 0, 0, 30, 40)
    assert square_metres(remainder(suggested, [mapped], task.geometry)) == pytest.approx(400, rel=0.01)
    assert remainder(suggested, [box_in(task, 0, 0, 47, 40)], task.geometry).is_empty


def test_a_suggested_line_crosses_or_ends_on_a_mapped_one_but_never_follows_it(task):
    mapped = [line_in(task, (0, 40), (70, 40)), line_in(task, (-30, 12), (0, 12))]

    def rest(*places):
        return remainder(line_in(task, *places), mapped, task.geometry)

    assert rest((5, 42), (60, 41)).is_empty
    assert metres_long(rest((30, 20), (30, 60))) == pytest.approx(40, rel=0.01)
    for places, other in [
        ([(30, 20), (30, 38)], 0),
        ([(30, 20), (30, 42), (60, 42)], 0),
        ([(0, 10), (30, 10)], 1),
    ]:
        assert rest(*places).boundary.distance(mapped[other]) < 1e-10
