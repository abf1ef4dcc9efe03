"""Clicks through the API, with the published weights."""

import time

import pytest
import shapely

from hub.geo.plane import to_plane
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease, Suggestion
from labeling.tasks.suggestions import offered, replace_suggestions
from labeling.tasks.surroundings import Surroundings
from tests.play import box_in, finish, map_task, owned_by, run_jobs
from training import jobs
from training.learners.tracing import lessons
from training.learners.tracing.tracer import iou
from training.tracing import scheduling
from training.tracing.preparing import next_tiles
from training.tracing.setups import setup_of
from training.tracing.tuning import tune


@pytest.fixture
def task(project):
    return project.tasks.filter(split="train").order_by("x", "y").first()


@pytest.fixture
def lease(task, mapper):
    return claim(task.project, mapper, Lease.Purpose.MAP, task.pk)


@pytest.fixture
def roof(task, roofs):
    return max((each for each in roofs if task.geometry.contains(each)), key=shapely.area)


def on(shape, **more):
    return {"at": shape.point_on_surface().coords[0], **more}


def ask(client, address, clicks, **more):
    """Ask as the editor does, with a worker at hand."""
    for _ in range(600):
        reply = client.post(address, {"clicks": clicks, **more})
        if reply.data.get("code") != "getting_ready":
            break
        run_jobs()
        time.sleep(0.1)
    return reply


def shapes_in(reply):
    return [shapely.geometry.shape(each["geometry"]) for each in reply.data["outlines"]]


@pytest.mark.learns
@pytest.mark.usefixtures("transactional_db")
def test_a_click_before_any_training_becomes_a_label_made_by_the_model(api, mapper, task, lease, roof):
    client, address = api(mapper), f"/api/leases/{lease.pk}/trace/"
    assert client.post(address, {"clicks": [on(roof)]}).data["code"] == "getting_ready"

    reply = ask(client, address, [on(roof)])

    first = shapes_in(reply)[0]
    assert iou(first, roof) > 0.7
    (label,) = map_task(task, mapper, [Drawn(first, suggestion=reply.data["outlines"][0]["id"])]).labels.all()
    assert (label.origin, label.suggestion.traced) == ("suggested", True)
    assert not task.project.wishes.exists()


@pytest.mark.learns
@pytest.mark.usefixtures("transactional_db")
def test_further_clicks_and_neighbours_take_parts_away(api, organiser, roof):
    client, address = api(organiser), "/api/projects/town/trace/"
    west, south, east, north = roof.bounds
    side = roof & shapely.box(west + 0.65 * (east - west), south, east, north)
    rest = roof & shapely.box(west, south, west + 0.35 * (east - west), north)

    first = shapes_in(ask(client, address, [on(rest), on(side, inside=False)]))[0]
    beside = shapes_in(ask(client, address, [on(rest)], avoid=[side.__geo_interface__]))

    assert first.contains(rest.point_on_surface())
    assert not first.contains(side.point_on_surface())
    assert max((each & side).area for each in beside) < 1e-4 * side.area
    assert not Suggestion.objects.exists()


@pytest.mark.learns
@pytest.mark.usefixtures("transactional_db")
def test_tuning_is_scored_and_kept_only_if_better(
    monkeypatch, project, mapper, validator, roofs, api, organiser, roof
):
    monkeypatch.setattr(lessons, "FEWEST_STEPS", 12)
    monkeypatch.setattr(lessons, "CLICKS", 12)
    for each in project.tasks.filter(split="train").order_by("x", "y")[:2]:
        finish(each, mapper, validator, owned_by(each, roofs))
    scores = iter([0.8, 0.7, 0.75, 0.8])
    monkeypatch.setattr(lessons, "mean_iou", lambda *_: next(scores))

    assert tune(project, silent).endswith("0.80 on validation, against 0.70 before.")
    assert tune(project, silent).endswith("so nothing changes.")

    assert setup_of(project).tuning == project.tunings.first() != project.tunings.last()
    assert iou(shapes_in(ask(api(organiser), "/api/projects/town/trace/", [on(roof)]))[0], roof) > 0.7


def test_the_model_is_refused_on_blind_tasks_and_in_reviews(api, project, task, mapper, validator):
    blind = project.tasks.exclude(split="train").first()
    map_task(task, mapper)
    for user, purpose, which in [(mapper, Lease.Purpose.MAP, blind), (validator, Lease.Purpose.REVIEW, task)]:
        held = claim(project, user, purpose, which.pk)
        reply = api(user).post(f"/api/leases/{held.pk}/trace/", {"clicks": [on(which.geometry)]})
        assert reply.status_code == 403


def test_bad_clicks_are_explained(api, mapper, task, lease):
    here = on(task.geometry)
    for body, cause in [
        ({"clicks": [{"at": [10, 89]}]}, "longitude and latitude"),
        ({"clicks": [{"at": ["nan", 0]}]}, "clicks"),
        ({"clicks": [on(box_in(task, 200, 0))]}, "outside this task"),
        ({"clicks": [here | {"inside": False}]}, "first click"),
        ({"clicks": [here, {"at": [0, 0]}]}, "too far"),
        ({"clicks": [here] * 9}, "8 clicks at most"),
        ({"clicks": [here], "class_name": "boat"}, "no class boat"),
    ]:
        reply = api(mapper).post(f"/api/leases/{lease.pk}/trace/", body)
        assert reply.status_code == 400
        assert cause in reply.data["detail"]


@pytest.mark.usefixtures("transactional_db")
def test_without_weights_the_tool_says_why(api, settings, tmp_path, mapper, task, lease):
    settings.TRACER = str(tmp_path)
    reply = ask(api(mapper), f"/api/leases/{lease.pk}/trace/", [on(task.geometry)])
    assert reply.data["code"] == "tracing_unavailable"
    assert "set TRAINATHON_TRACER to a folder" in reply.data["detail"]


def test_traced_outlines_are_not_offered_and_do_not_stand_in_for_suggestions(task, lease):
    common = {"task": task, "model_id": 1, "class_name": "building", "confidence": 0.9}
    Suggestion.objects.create(geometry=box_in(task, 10, 10), traced=True, **common)
    replace_suggestions(task, 1, [Suggestion(geometry=box_in(task, 30, 30), **common)])
    assert [each.traced for each in offered(Surroundings(Lease.objects.get().task))] == [False]


def test_only_ground_about_to_be_mapped_is_got_ready_and_training_goes_first(project, mapper, task):
    setup = setup_of(project)
    scheduling.schedule()
    assert (next_tiles(setup), Job.objects.count()) == ([], 0)

    claim(project, mapper, Lease.Purpose.MAP, task.pk)
    scheduling.schedule()
    assert Job.objects.get().kind == "prepare_tracing"
    assert set(next_tiles(setup)) <= set(setup.grid.places_for(to_plane(task.geometry)))

    enqueue(jobs.train, project)
    assert next_tiles(setup) == []
    project.wishes.create(column=1, row=2, clicked=False)
    project.wishes.create(column=3, row=4, clicked=True)
    assert next_tiles(setup) == [(3, 4)]


def test_tuning_starts_for_mappers_once_there_is_a_champion_and_waits_for_more_labels(
    monkeypatch, project, task, mapper, validator, add_model, settings
):
    def is_asked_for():
        Job.objects.all().delete()
        scheduling.schedule()
        return Job.objects.filter(kind="tune_tracing").exists()

    monkeypatch.setattr(scheduling, "FEWEST_LABELS", 2)
    finish(task, mapper, validator, [box_in(task, 10, 10), box_in(task, 30, 30)])
    claim(project, mapper, Lease.Purpose.MAP)
    assert not is_asked_for()
    add_model()
    assert is_asked_for()
    project.tunings.create(
        source=settings.TRACER, encoder=settings.ENCODER, resolution=1, asks_champion=False, label_count=2
    )
    assert not is_asked_for()
