import pytest
import shapely
from shapely.affinity import translate

from hub.footprints.importing import import_footprints
from hub.geo.geojson import geometry_json
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.claims import claim
from labeling.tasks.models import Label, Submission, Suggestion
from labeling.tasks.suggestions import replace_suggestions
from tests.play import box_in, finish, judge, map_task, osm_file, task_at


@pytest.fixture
def task(project):
    project.tasks.update(split="train")
    return task_at(project, 1, 1)


@pytest.fixture
def start(api, mapper, task):
    """Claims the task, and gives its assignment and a function that submits."""

    def claim():
        client = api(mapper)
        given = client.post("/api/projects/town/claim/", {"task": task.pk}).json()
        return given, lambda labels, **rest: client.post(
            given["lease"]["url"] + "submit/", {"labels": labels, **rest}
        )

    return claim


def shape(geometry, **fields):
    return {"geometry": geometry_json(geometry), **fields}


def suggest(task, shapes, model_id=7):
    rows = [
        Suggestion(model_id=model_id, geometry=each, class_name="building", confidence=0.9) for each in shapes
    ]
    replace_suggestions(task, model_id, rows)
    return rows


def test_repeating_a_submit_never_duplicates_it(start, task):
    _, submit = start()
    first = submit([shape(box_in(task, 5, 5))], seconds=30).json()
    assert submit([shape(box_in(task, 5, 5))], seconds=45).json() == first
    assert first["state"] == "submitted"
    assert (Submission.objects.count(), Label.objects.count()) == (1, 1)
    assert submit([]).json()["code"] == "already_submitted"


def test_an_answer_from_a_second_device_is_kept_once_for_the_validator(start, task):
    _, submit = start()
    first = submit([shape(box_in(task, 5, 5))], keep=True).json()
    second = [submit([shape(box_in(task, 25, 5))], keep=True).json() for _ in range(2)]
    assert (second[0] == second[1], second[0]["state"]) == (True, "late")
    assert submit([shape(box_in(task, 5, 5))], keep=True).json() == first
    task.refresh_from_db()
    assert (task.latest_id, Submission.objects.count()) == (first["id"], 2)


BAD = {
    "crosses itself": lambda box: shape(shapely.Polygon([box.exterior.coords[n] for n in (0, 2, 1, 3)])),
    "outside this task": lambda box: shape(translate(box, 0.01)),
    "75 m beyond this task": lambda box: shape(box.centroid.buffer(0.002)),
    "too small": lambda box: shape(box.centroid.buffer(1e-8)),
    "must be a polygon": lambda box: shape(box.centroid),
    "longitude and latitude": lambda box: shape(translate(box, 1e6)),
    "not a GeoJSON geometry": lambda box: {"geometry": {"type": "Polygon", "coordinates": "here"}},
    "unknown class": lambda box: shape(box, class_name="castle"),
    "not part of this task": lambda box: shape(box, suggestion=999),
    "5,000 corners": lambda box: shape(box.centroid.buffer(1e-5, 2000)),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_shape_is_refused_and_the_task_stays_ours(start, task, cause):
    _, submit = start()
    good = shape(box_in(task, 5, 5))
    reply = submit([good, BAD[cause](box_in(task, 30, 30))])
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]
    assert not Submission.objects.exists()
    assert submit([good]).json()["state"] == "submitted"


def test_every_footprint_needs_an_answer(project, start, task, tmp_path):
    boxes = [box_in(task, 5 + 15 * n, 5) for n in range(4)]
    import_footprints(project, osm_file(tmp_path / "a.osm", [*boxes, box_in(task, -12, 30)]), silent)
    given, submit = start()
    kept, fixed, gone, _ = given["footprints"]
    assert [each["kind"] for each in given["neighbours"]] == ["footprint"]
    assert len(submit([]).json()["footprints"]) == 4

    labels = [
        {"geometry": kept["geometry"], "footprint": kept["id"]},
        shape(box_in(task, 20, 5, 9, 9), footprint=fixed["id"]),
        shape(boxes[3]),
    ]
    assert submit(labels, gone=[gone["id"]]).status_code == 200
    stored = Label.objects.order_by("pk").values_list("origin", "licence")
    assert list(stored) == [("imported", "ODbL-1.0"), ("imported", "ODbL-1.0"), ("drawn", "CC-BY-4.0")]
    assert Submission.objects.get().gone == [gone["id"]]


def test_a_footprint_that_was_never_shown_does_not_block_a_submit(project, start, task, tmp_path):
    _, submit = start()
    import_footprints(project, osm_file(tmp_path / "a.osm", [box_in(task, 5, 5)]), silent)
    assert submit([]).status_code == 200


def test_the_origin_follows_from_what_was_done_to_a_suggestion(start, task):
    suggest(task, [box_in(task, 5 + 15 * n, 5) for n in range(4)])
    given, submit = start()
    accepted, edited, rejected, _ = given["suggestions"]
    labels = [
        {"geometry": accepted["geometry"], "suggestion": accepted["id"]},
        shape(box_in(task, 20, 5, 9, 9), suggestion=edited["id"]),
    ]
    submit(labels, rejected=[rejected["id"]])
    assert list(Label.objects.order_by("pk").values_list("origin", "suggestion__model_id")) == [
        ("suggested", 7),
        ("edited", 7),
    ]
    assert Submission.objects.get().rejected == [rejected["id"]]


def test_suggestions_keep_clear_of_footprints_and_labels(project, start, task, other_mapper, tmp_path):
    footprint, neighbours = box_in(task, 5, 5), box_in(task, -6, 30, 10, 8)
    free, grazing = box_in(task, 50, 50), box_in(task, 12.5, 5)
    suggest(task, [free, grazing, box_in(task, 6, 5), box_in(task, -3, 30)])
    import_footprints(project, osm_file(tmp_path / "a.osm", [footprint]), silent)
    map_task(task_at(project, 0, 1), other_mapper, [neighbours])

    given, submit = start()
    untouched, trimmed = (shapely.geometry.shape(each["geometry"]) for each in given["suggestions"])
    assert untouched.equals(free)
    assert (trimmed & project.footprints.get().geometry).area < 1e-6 * trimmed.area < grazing.area
    submit([shape(trimmed, suggestion=given["suggestions"][1]["id"])], gone=[given["footprints"][0]["id"]])
    assert Label.objects.last().origin == "suggested"


def test_a_new_model_leaves_the_suggestions_on_screen_usable(start, task):
    (old,) = suggest(task, [box_in(task, 5, 5)])
    _, submit = start()
    suggest(task, [box_in(task, 30, 30)], model_id=8)
    assert submit([shape(old.geometry, suggestion=old.pk)]).status_code == 200


def test_returned_work_comes_back_with_its_shapes_origins_and_the_comment(start, task, mapper, validator):
    accepted, rejected = suggest(task, [box_in(task, 5, 5), box_in(task, 30, 30)])
    map_task(task, mapper, [Drawn(accepted.geometry, suggestion=accepted.pk)], rejected=[rejected.pk])
    judge(task, validator, "return", comment="One is <b>missing</b>.")
    given, submit = start()
    assert (given["review"]["comment"], given["suggestions"]) == ("One is <b>missing</b>.", [])
    (label,) = given["labels"]
    submit([{"geometry": label["geometry"], "label": label["id"]}])
    carried = Label.objects.last()
    assert (carried.origin, carried.suggestion, carried.source_id) == ("suggested", accepted, label["id"])


@pytest.mark.parametrize("owner_first", [True, False])
def test_a_roof_drawn_twice_stands_once_as_its_owner_drew_it(project, task, mapper, validator, owner_first):
    owners, others = box_in(task, -3, 30, 12, 8), box_in(task, -3.5, 30, 13, 8)
    work = [(task, owners), (task_at(project, 0, 1), others)]
    for each, roof in work if owner_first else reversed(work):
        finish(each, mapper, validator, [roof])
    assert project.labels.get().geometry.equals(owners)


def test_the_other_drawing_stands_again_if_the_owners_is_withdrawn(project, task, mapper, validator, expert):
    finish(task, mapper, validator, [box_in(task, -3, 30, 12, 8)])
    other = finish(task_at(project, 0, 1), mapper, validator, [box_in(task, -3.5, 30, 13, 8)])
    judge(task, expert, "overturn")
    assert project.labels.get().submission == other


def test_a_much_larger_shape_never_displaces_a_neighbours_roof(project, task, mapper, validator):
    finish(task_at(project, 0, 1), mapper, validator, [box_in(task, -20, 30)])
    finish(task, mapper, validator, [box_in(task, -30, 0, 100, 70)])
    assert project.labels.count() == 2


def test_a_shape_sent_twice_is_one_label(task, mapper):
    assert map_task(task, mapper, [box_in(task, 5, 5), box_in(task, 5, 5).reverse()]).labels.count() == 1


def test_history_cannot_be_changed(task, mapper):
    submission = map_task(task, mapper, [box_in(task, 5, 5)])
    for change in (submission.save, submission.delete, submission.labels.get().save):
        with pytest.raises(TypeError, match="never"):
            change()


def test_only_the_recipes_attribute_values_come_in(project, mapper, api):
    task = task_at(project, 1, 1)
    url = f"/api/leases/{claim(project, mapper, 'map', task.pk).pk}/submit/"

    def send(**attributes):
        label = {"geometry": geometry_json(box_in(task, 5, 5)), "attributes": attributes}
        return api(mapper).post(url, {"labels": [label]}).json()

    assert "does not offer" in send(**{"roof:shape": "dome"})["detail"]
    assert "does not offer" in send(author="someone")["detail"]
    send(**{"roof:shape": "flat", "roof:material": None})
    assert task.submissions.get().labels.get().attributes == {"roof:shape": "flat"}
