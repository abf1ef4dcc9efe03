import io
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from PIL import Image

from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.models import Suggestion
from labeling.tasks.suggestions import replace_suggestions
from tests.play import box_in, map_task, run_jobs
from training.learners import mistakes
from training.learners.ground import Examples, Outline
from training.learners.variety import unfamiliar_share
from training.reports.advice import findings, plateau
from training.reports.usage import usage
from training.rounds import train_round
from training.scheduling import schedule


def roof(x, width=10):
    return shapely.box(x, 0, x + width, 10)


def examples(*shapes):
    return Examples(list(shapes), [0] * len(shapes), shapely.box(-50, -50, 500, 50))


def test_each_kind_of_mistake_is_named_once():
    truth = examples(roof(0), roof(30), roof(60), roof(70), roof(80), roof(120, 30), roof(200))
    outlines = [roof(0), roof(60, 30), roof(120), roof(130), roof(140), roof(205), roof(300)]
    found = mistakes.mistakes([Outline(shape, 0, 0.9) for shape in outlines], truth)
    assert sorted((each.shape.bounds[0], each.kind) for each in found) == [
        (30, "missed"), (60, "merged"), (120, "split"), (200, "loose"), (300, "false"),
    ]  # fmt: skip


def test_average_precision_and_sizes_by_hand():
    truth = examples(roof(0), roof(30), roof(60, 30))
    outlines = [Outline(roof(0), 0, 0.9), Outline(roof(300), 0, 0.8), Outline(roof(35), 0, 0.7)]
    assert mistakes.average_precision(outlines, truth, 0.25) == pytest.approx((1 + 2 / 3) / 3)
    assert mistakes.average_precision([], truth, 0.25) == 0
    assert mistakes.by_size(outlines, truth, [200]) == [
        {"true": 2, "found": 1, "false": 2},
        {"true": 1, "found": 0, "false": 0},
    ]


def test_ground_unlike_the_examples_is_noticed():
    random = np.random.default_rng(0)

    def looks(centre):
        vectors = centre + 0.1 * random.normal(size=(60, 4))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    town, forest = np.eye(4)[:2]
    assert unfamiliar_share(looks(town), looks(town)) < 0.25
    assert unfamiliar_share(looks(town), np.vstack([looks(town), looks(forest)])) >= 0.5


@pytest.mark.parametrize(
    ("count", "taught", "held_out", "unfamiliar", "codes"),
    [
        (5, 0.9, 0.2, 0.1, ["unsure"]),
        (50, 0.4, 0.35, 0.1, ["underfit"]),
        (50, 0.9, 0.5, 0.6, ["overfit", "narrow"]),
        (50, 0.8, 0.7, 0.1, ["sound"]),
    ],
)
def test_findings(count, taught, held_out, unfamiliar, codes):
    report = {
        "scores": [{"true": count, "f1": held_out}],
        "training": {"f1": taught},
        "unfamiliar": unfamiliar,
    }
    assert [each.code for each in findings(report, [])] == codes


def test_a_plateau_needs_many_more_labels_for_little_gain():
    def history(*steps):
        scored = {"validation": {"true": 50}}
        return [
            SimpleNamespace(is_borrowed=False, label_count=n, gain=gain, metrics=scored) for n, gain in steps
        ]

    assert plateau(history((100, None), (200, 0.1), (260, 0.01), (320, -0.02))) == (200, 320)
    assert plateau(history((100, None), (200, 0.1), (260, 0.0))) is None
    assert plateau(history((100, None), (200, None))) is None


def test_what_mappers_did_with_suggestions(project, mapper):
    project.tasks.filter(pk__in=project.tasks.filter(split="train").order_by("pk")[:1]).update(split="test")
    for task in project.tasks.filter(split="train")[:3]:
        rows = [
            Suggestion(model_id=1, geometry=box_in(task, 10 * n, 20), class_name="building") for n in range(4)
        ]
        for row in rows:
            row.confidence = 0.9
        replace_suggestions(task, 1, rows)
        shapes = [Drawn(row.geometry, suggestion=row.pk) for row in rows[:2]]
        edited = Drawn(box_in(task, 20, 20, 9, 9), suggestion=rows[2].pk)
        map_task(task, mapper, [*shapes, edited], rejected=[rows[3].pk], seconds=12)
    for task in project.tasks.exclude(split="train"):
        map_task(task, mapper, [box_in(task, 10 * n, 20) for n in range(3)], seconds=30)
    assert usage(project) == {
        "accepted": 6,
        "edited": 3,
        "rejected": 3,
        "assisted": {"tasks": 3, "seconds_per_object": 4},
        "blind": {"tasks": 3, "seconds_per_object": 10},
    }


def test_a_champion_is_examined_by_itself_and_only_organisers_see_its_outlines(
    project, labelled, learner, client, organiser, mapper, api
):
    learner.skills += [0.5]
    train_round(project, silent)
    client.force_login(organiser)
    assert "has not been examined yet" in client.get("/projects/town/model/").text
    for _ in range(2):
        schedule()
        run_jobs()
    report = api(organiser).get("/api/projects/town/report/").json()["report"]
    assert report["scores"][0]["precision"] == 1
    assert set(report["mistake_counts"]) == {"missed"}
    assert "The worst mistakes" in client.get("/projects/town/model/").text
    assert Image.open(io.BytesIO(client.get("/projects/town/model/1/mistakes/0.webp").content)).size == (
        320,
        320,
    )

    client.force_login(mapper)
    page = client.get("/projects/town/model/").text
    assert "precision" in page
    assert "coordinates" not in page + api(mapper).get("/api/projects/town/report/").text
