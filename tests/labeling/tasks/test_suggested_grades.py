import pytest

from hub.errors import HubError
from labeling.reviews.signs import signs_of
from labeling.tasks.answers import Drawn
from labeling.tasks.models import Label, Suggestion
from tests.play import add_footprint, box_in, judge, map_task, small_project, suggest_grades
from training.reports.usage import usage


@pytest.fixture
def project(db, town):
    return small_project("town", town, "damage")


def claimed(client, task, purpose="map"):
    return client.post("/api/projects/town/claim/", {"task": task.pk, "purpose": purpose}).json()


def test_origins_follow_from_what_was_offered(project, mapper, other_mapper, validator, api):
    task = project.tasks.filter(split="train").first()
    done, taken, changed, unseen = (add_footprint(project, box_in(task, x, 5)) for x in (5, 20, 35, 50))
    map_task(task, other_mapper, [Drawn(class_name="destroyed", footprint=done.pk)], "give_back")
    _, first, second, _ = suggest_grades(task, [done, taken, changed, unseen], "no-damage")

    given = claimed(api(mapper), task)

    assert [each["footprint"] for each in given["suggestions"]] == [taken.pk, changed.pk, unseen.pk]
    with pytest.raises(HubError, match="another footprint"):
        map_task(task, mapper, [Drawn(class_name="destroyed", footprint=taken.pk, suggestion=second.pk)])
    shapes = [
        Drawn(class_name="destroyed", label=given["labels"][0]["id"]),
        Drawn(class_name="no-damage", suggestion=first.pk),
        Drawn(class_name="destroyed", footprint=changed.pk, suggestion=second.pk),
        Drawn(class_name="no-damage", footprint=unseen.pk),
    ]
    labels = list(map_task(task, mapper, shapes).labels.order_by("pk"))
    assert [(each.origin, each.suggestion) for each in labels] == [
        ("drawn", None),
        ("suggested", first),
        ("edited", second),
        ("drawn", None),
    ]
    assert (usage(project)["accepted"], usage(project)["edited"]) == (1, 1)
    assert claimed(api(validator), task, "review")["suggestions"] == []
    judge(task, validator, "fix", [Drawn(class_name="destroyed", label=each.pk) for each in labels])
    origins = project.labels.order_by("pk").values_list("origin", flat=True)
    assert list(origins) == ["drawn", "edited", "edited", "drawn"]


def test_the_answer_tag_is_withheld_on_blind_tasks(project, mapper, validator, api):
    task = project.tasks.exclude(split="train").first()
    building = add_footprint(project, box_in(task, 5, 5), damage="destroyed", name="School")
    project.footprints.update(columns={"Damage": "destroyed", "floors": 2})

    given = claimed(api(mapper), task)
    map_task(task, mapper, [Drawn(class_name="no-damage", footprint=building.pk)])

    assert given["footprints"][0]["attributes"] == {"name": "School"}
    assert given["details"] == [
        {"footprint": building.pk, "name": "way/1", "columns": [["floors", 2]], "photos": []}
    ]
    under_review = claimed(api(validator), task, "review")
    assert len(under_review["submission"]["labels"]) == 1
    assert "destroyed" not in str([given, under_review])


@pytest.mark.parametrize(
    ("confidence", "changed", "sign"),
    [(0.97, 0, None), (0.6, 0, "wholesale"), (0.6, 4, None), (0.9, 11, "disagreement")],
)
def test_signs_weigh_how_sure_the_model_was(confidence, changed, sign):
    offers = [Suggestion(footprint_id=key, class_name="a", confidence=confidence) for key in range(12)]
    answers = [("b", "edited")] * changed + [("a", "suggested")] * (12 - changed)
    labels = [
        Label(footprint_id=offer.footprint_id, suggestion=offer, class_name=name, origin=origin)
        for offer, (name, origin) in zip(offers, answers, strict=True)
    ]
    assert signs_of("grade", labels, 0, None, offers) == ({sign: 1} if sign else {})
