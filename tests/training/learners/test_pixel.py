"""The whole learner on the real encoder, with less effort than it spends by default."""

import json
from dataclasses import replace

import pytest
import shapely

from hub.shelves import Shelf
from tests.training.learners.village import HOUSE, HUT, box, ignore
from training.learners import tuning
from training.learners.errors import NothingToLearn, UnusableModel
from training.learners.fitting import Effort
from training.learners.ground import Examples, hold_out
from training.learners.pixel import PixelModel, train
from training.learners.scoring import score

TAUGHT, CHECKED, UNSEEN = box(0, 0, 90, 72), box(90, 0, 108, 36), box(108, 0, 144, 72)
NOTHING = Examples([], [], shapely.MultiPolygon())


class Cancelled(Exception):
    pass


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("embeddings"))


@pytest.fixture(scope="module")
def learn(village, encoder, shelf):
    def learn(steps, training=None, validation=NOTHING, **options):
        options = {"class_count": 2, "shelf": shelf, "progress": ignore} | options
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Effort, "for_shapes", lambda count, learned: Effort(min(steps, 32), steps, pace=1))
            return train(village, encoder, training or village.examples(TAUGHT), validation, **options)

    return learn


@pytest.fixture(scope="module")
def predict(village, encoder, shelf):
    return lambda model, region, **options: list(
        model.predict(village, encoder, region, shelf=shelf, progress=ignore, **options)
    )


@pytest.fixture(scope="module")
def model(learn, village):
    return learn(120, validation=village.examples(CHECKED))


def test_it_outlines_unseen_ground(model, predict, village):
    outlines = predict(model, UNSEEN)
    assert score(outlines, village.examples(UNSEEN)).f1 >= 0.9
    assert all(outline.shape.is_valid and model.cutoff <= outline.confidence <= 1 for outline in outlines)
    shapes = [outline.shape for outline in outlines]
    assert shapely.union_all(shapes).area == pytest.approx(shapely.area(shapes).sum())


def test_huts_are_round_and_houses_square(model, predict, village):
    index = shapely.STRtree(village.shapes)
    outlines = predict(model, UNSEEN)
    corners = {HOUSE: [], HUT: []}
    for outline in outlines:
        assert outline.class_index == village.classes[index.nearest(outline.shape.centroid)]
        corners[outline.class_index].append(len(outline.shape.exterior.coords) - 1)
    assert set(corners[HUT]) == {16}
    assert corners[HOUSE].count(4) > 0.75 * len(corners[HOUSE])


def test_a_higher_cutoff_only_leaves_outlines_out(model, predict):
    everything = predict(model, UNSEEN, cutoff=0)
    middle = everything[len(everything) // 2].confidence
    assert predict(model, UNSEEN, cutoff=middle) == [o for o in everything if o.confidence >= middle]


def test_nothing_is_found_without_imagery(model, predict):
    assert predict(model, box(500, 500, 550, 550), cutoff=0) == []


def test_a_saved_model_predicts_the_same(model, predict, tmp_path):
    model.save(tmp_path / "model.safetensors")
    loaded = PixelModel.load(tmp_path / "model.safetensors")
    assert predict(loaded, UNSEEN) == predict(model, UNSEEN)
    assert json.loads(json.dumps(loaded.describe())) == model.describe()


def test_unusable_models_are_refused(model, predict, tmp_path):
    (tmp_path / "model.safetensors").write_text("not a model")
    with pytest.raises(UnusableModel, match="train a new one"):
        PixelModel.load(tmp_path / "model.safetensors")
    with pytest.raises(UnusableModel, match="other weights"):
        predict(replace(model, encoder_key="another"), UNSEEN)


def test_a_warm_start_keeps_what_was_learned_and_leaves_the_champion_alone(model, learn, predict, village):
    before = predict(model, UNSEEN)
    assert score(predict(learn(4, previous=model), UNSEEN), village.examples(UNSEEN)).f1 >= 0.8
    assert predict(model, UNSEEN) == before
    assert learn(2, previous=model, class_count=3).head.class_count == 3


def test_a_retrain_pays_only_for_what_is_new():
    cold, nudge, leap = (Effort.for_shapes(1000, learned) for learned in (0, 950, 40))
    assert 5 * nudge.steps < leap.steps < cold.steps
    assert Effort.for_shapes(10**6, 0) == Effort.for_shapes(10**4, 0)


def test_the_seed_decides_the_model(learn):
    first, again, other = (learn(2, seed=seed).head.answer.weight.cpu() for seed in (1, 1, 2))
    assert first.allclose(again, atol=1e-3)
    assert not first.allclose(other, atol=1e-3)


def test_one_building_is_enough_for_a_first_model(learn, predict, village):
    examples = village.examples(box(0, 0, 18, 18))
    assert score(predict(learn(40, *hold_out(examples)), examples.known), examples).recall == 1


@pytest.mark.parametrize("shapes", [[], [box(505, 505, 515, 515)]], ids=["no outlines", "no imagery"])
def test_there_must_be_something_to_learn(learn, shapes):
    with pytest.raises(NothingToLearn):
        learn(2, Examples(shapes, [0] * len(shapes), box(500, 500, 550, 550)))


def test_tuning_resumes_and_travels_with_the_model(
    model, learn, predict, encoder, shelf, tmp_path, monkeypatch
):
    monkeypatch.setattr(tuning, "steps_for", lambda count: 3)
    monkeypatch.setattr(tuning, "BATCH", 2)
    reports = []

    def interrupt_once(done, message):
        reports.append(message)
        if reports.count("Tuning the encoder") == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        learn(2, previous=model, deep=True, progress=interrupt_once)
    reports.clear()
    tuned = learn(2, previous=model, deep=True, progress=interrupt_once)
    assert reports == ["Tuning the encoder"]
    assert not list(shelf.folder.glob("tuning-*"))

    tuned.save(tmp_path / "model.safetensors")
    loaded = PixelModel.load(tmp_path / "model.safetensors")
    assert loaded.tuned.key == tuned.tuned.key != encoder.key
    assert predict(loaded, box(5, 5, 10, 10))
