import numpy as np
import pytest
import shapely

from hub.errors import HubError
from hub.geo.plane import area_km2
from hub.progress import silent
from hub.projects.lifecycle import change_project
from hub.recipes.recipe import recipe_source
from labeling.tasks.answers import Drawn
from labeling.tasks.importing import import_labels
from tests.play import box_in, finish, geojson_file, owned_by, task_at
from training.counts.asking import ask
from training.counts.estimating import Figure, Footing, Outlook, count_in
from training.counts.jobs import count_now
from training.counts.structures import structures
from training.counts.wording import advice


@pytest.mark.parametrize("latitude", [0, 27.6, -70])
def test_roof_areas_are_true_square_metres(latitude):
    roof = shapely.box(85, latitude, 85.0001, latitude + 0.0001)
    assert structures([roof])["roof_m2"][0] == pytest.approx(area_km2(roof) * 1e6, rel=1e-4)


def test_without_a_models_count_only_labels_are_counted(project, blind, label, roofs, add_model):
    assert count_in(project).total.structures == Figure(0)
    label(blind[:1])
    count = count_in(project)
    assert count.footing == Footing.NO_MODEL
    assert count.total.structures == Figure(len(owned_by(blind[0], roofs)))
    assert count.finished_share == pytest.approx(1 / 12, rel=0.01)
    add_model()
    assert count_in(project).footing == Footing.NOT_COUNTED


def test_the_sample_corrects_the_model(counted, roofs, finds):
    count = count_in(counted)
    number, roof = count.total.structures, count.total.roof_m2
    assert (count.footing, count.sampled_blocks) == (Footing.ESTIMATED, 6)
    assert number.labelled == counted.labels.count() < number.low <= len(roofs) <= number.high
    assert abs(number.estimate - len(roofs)) < len(roofs) - len(finds)
    assert roof.low <= sum(map(area_km2, roofs)) * 1e6 <= roof.high


def test_finished_ground_is_exact_whatever_the_model_says(counted, blind, label, roofs):
    one = count_in(counted, blind[0].geometry)
    assert (one.footing, one.total.structures) == (
        Footing.EXACT,
        Figure(*[len(owned_by(blind[0], roofs))] * 2),
    )
    label(counted.tasks.filter(split="train"))
    assert count_in(counted).total.structures == Figure(len(roofs), len(roofs))


def test_two_halves_count_a_roof_on_their_border_once(counted):
    west, south, east, north = counted.area.bounds
    middle = counted.labels.first().geometry.bounds[0] + 1e-5
    halves = [shapely.box(west, south, middle, north), shapely.box(middle, south, east, north)]
    parts, whole = [count_in(counted, half).total.structures for half in halves], count_in(counted)
    assert sum(part.labelled for part in parts) == whole.total.structures.labelled
    assert sum(part.estimate for part in parts) == pytest.approx(whole.total.structures.estimate, abs=1)


def test_with_too_few_blocks_there_is_no_interval(project, blind, label, finds, add_model):
    label(blind[:4])
    add_model()
    count_now(project, silent)
    answer = ask(project)
    assert (answer.count.footing, answer.count.total.structures.low) == (Footing.TOO_FEW_BLOCKS, None)
    assert "there are 4 of a possible 6" in answer.reasons[0]
    assert "unchecked" in answer.quote
    label(blind[4:5])
    assert count_in(project).footing == Footing.ESTIMATED


def test_blocks_that_the_model_learned_from_are_no_sample(project, blind, label, finds, add_model):
    learned = [work.pk for work in label(blind) if work.task.split == "validation"]
    for fields, sampled in [
        ({"basis": "split", "submission_ids": learned}, 6),
        ({"basis": "windows", "submission_ids": learned[:2]}, 4),
        ({"seen": blind[0].geometry}, 5),
    ]:
        add_model(**fields)
        count_now(project, silent)
        assert count_in(project).sampled_blocks == sampled


def test_a_given_test_area_is_no_sample_and_none_speaks_for_it(counted, blind):
    given = task_at(counted, 0, 1)
    counted.tasks.filter(pk__in=[blind[0].pk, given.pk]).update(split="test", in_test_area=True)
    answer = ask(counted)
    assert (answer.count.footing, answer.count.sampled_blocks) == (Footing.ESTIMATED, 5)
    assert "17% of the unfinished ground is in the given test area" in answer.reasons[1]
    assert count_in(counted, given.geometry).footing == Footing.IN_TEST_AREA


def test_an_import_finishes_part_of_a_task_and_bounds_the_rest(counted, finds, add_model, tmp_path):
    task = task_at(counted, 0, 1)
    crossing = [box_in(task, 18, north, width=8, height=2) for north in range(2, 50, 3)]
    done = geojson_file(tmp_path / "done.geojson", [box_in(task, 0, 0, width=20, height=55)])
    import_labels(counted, geojson_file(tmp_path / "labels.geojson", crossing), done, silent)
    assert count_in(counted, box_in(task, 1, 1, width=18, height=50)).total.structures == Figure(0, 0)
    beyond = count_in(counted, box_in(task, 21, 1, width=4, height=50)).total.structures
    assert beyond.labelled == beyond.low == beyond.estimate == len(crossing) < beyond.high


def test_classes_are_corrected_apart_and_add_up(project, blind, finds, add_model, mapper, validator):
    change_project(project, recipe_source=recipe_source("shelters"))
    for task in project.tasks.filter(pk__in=[each.pk for each in blind]):
        shapes = [Drawn(box_in(task, 10, 10), "shelter"), Drawn(box_in(task, 30, 30), "facility")]
        finish(task, mapper, validator, shapes)
    finds[:] = [(box_in(task, east, 10), "shelter") for task in project.tasks.all() for east in (10, 30, 45)]
    add_model()
    count_now(project, silent)
    count = count_in(project)
    assert [row.structures.estimate for row in (count.total, *count.classes)] == [24, 12, 12]


def test_points_check_a_count(counted, roofs):
    points = np.append(shapely.point_on_surface(roofs), shapely.Point(0, 0))
    check = count_in(counted, points=points).check
    assert (check.points, check.outside, check.in_interval) == (len(roofs), 1, True)
    assert check.on_finished_ground == check.labels_on_finished_ground == counted.labels.count()
    assert count_in(counted, points=points[::2]).check.in_interval is False


def test_ground_outside_the_project_is_refused(project):
    with pytest.raises(HubError, match="does not overlap the project"):
        count_in(project, shapely.box(10, 10, 11, 11))
    with pytest.raises(HubError, match="swapped"):
        count_in(project, shapely.transform(project.area, lambda xy: xy[:, ::-1]))


def test_labelling_has_stopped_helping_when_it_would_gain_under_a_point():
    assert "still helps" in advice(Outlook(0.1, 0.075))
    assert "has stopped helping" in advice(Outlook(0.02, 0.015))
