import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from sklearn import metrics
from sklearn.ensemble import RandomForestRegressor

from training.learners.errors import UnusableModel
from training.learners.objects import files, forest
from training.learners.objects.alignment import displacement, evened
from training.learners.objects.choosing import most_useful
from training.learners.objects.model import ALL, IMAGERY, Answers, Evidence, Question, train
from training.learners.objects.neighbours import blocks_of
from training.learners.objects.scores import against_chance, scores_of
from training.learners.objects.views import Scene, Sheet, View

SEVERE = [False, False, True]


def picture(seed, side=256):
    grey = 120 + 250 * ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(side, side)), 2)
    return np.stack([grey, grey, grey, 0 * grey + 255], axis=-1).clip(10, 255).astype(np.uint8)


@settings(max_examples=15)
@given(st.integers(-15, 15), st.integers(-15, 15), st.integers(0, 99))
def test_a_shift_is_found_whatever_the_light_and_the_black_edge(right, down, seed):
    fixed = picture(seed)
    moved = np.roll(fixed, (down, right), (0, 1))
    moved[..., :3] = moved[..., :3] * 0.6
    moved[:, :60, :3] = fixed[:, :50, :3] = 0
    assert displacement(moved, fixed, 20).tolist() == [right, down]


def test_evening_gives_the_other_histogram_and_leaves_black_black():
    like = picture(0)
    dark = (like * [0.5, 0.7, 0.6, 1]).astype(np.uint8)
    dark[:40, :, :3] = 0
    result = evened(dark, like)
    assert np.abs(result[40:].astype(int) - like[40:]).mean() < 1.5
    assert not result[:40, :, :3].any()


class Texture:
    key, resolution = "texture", 0.5

    def __init__(self, shift):
        self.pixels = np.roll(picture(1, 768), shift, (0, 1)).transpose(2, 0, 1)

    def render(self, bounds, width, height):
        return self.pixels


@pytest.mark.parametrize("fits_before", [True, False])
def test_views_line_up_on_the_layer_that_footprints_fit(fits_before):
    later, earlier, house = Texture((4, -7)), Texture((0, 0)), shapely.box(100, 100, 112, 110)
    sheet = Sheet(Scene(later, earlier, fits_before), (0, 0, 0))
    unmoved = Sheet(Scene(earlier if fits_before else later), (0, 0, 0)).cut(View(1.3, 6), house, 48)
    for is_before in (True, False):
        assert np.abs(sheet.cut(View(1.3, 6, is_before), house, 48) - unmoved.astype(int)).mean() < 1.5


def crowd(count, signal, seed=0):
    """Things whose look tells something of their class. The last class is rare."""
    random = np.random.default_rng(seed)
    looks = random.normal(size=(count, 8)).astype(np.float32) / 8**0.5
    truth = np.digitize(signal * looks[:, 0] + random.logistic(size=count), [0.5, 3.5])
    return Evidence([{}] * count, {IMAGERY: looks}, random.uniform(0, 3000, (count, 2))), truth


def trained_on(evidence, truth, count):
    rows = np.arange(count)
    return train(evidence, Question(3, True, True), rows, truth[rows], rows // 10)


def test_chances_come_true_and_the_rare_class_is_found():
    evidence, truth = crowd(4000, signal=6)
    answers = trained_on(evidence, truth, 600).answers[ALL].of(np.arange(600, 4000))
    severe, chances = truth[600:] == 2, answers.outputs[:, 2]
    for band in np.array_split(chances.argsort(), 5):
        assert chances[band].mean() == pytest.approx(severe[band].mean(), abs=0.06)
    assert np.mean(answers.grades[severe] == 2) > 0.5


def test_no_answer_owes_anything_to_its_own_label():
    evidence, truth = crowd(600, signal=0)
    answers = trained_on(evidence, truth, 600).answers[ALL]
    assert against_chance(answers, truth, SEVERE, np.arange(600) // 10, "auroc")["beats_chance"] is False


def test_a_saved_model_gives_the_same_answers(tmp_path):
    evidence, truth = crowd(200, signal=6)
    columns = [{"kind": "ab"[n % 2], "size": n} if n % 5 else {} for n in range(200)]
    evidence = Evidence(columns, evidence.digests, evidence.places)
    trained = trained_on(evidence, truth, 100)
    files.save(trained.model, tmp_path / "model")
    again = files.load(tmp_path / "model").answer(evidence)
    assert set(again) == {"all", "imagery", "columns"}
    assert again[ALL].outputs[100:] == pytest.approx(trained.answers[ALL].outputs[100:])
    (tmp_path / "model").write_bytes((tmp_path / "model").read_bytes()[:-9])
    with pytest.raises(UnusableModel):
        files.load(tmp_path / "model")


def test_the_stored_forest_answers_as_scikit_learn_does(monkeypatch):
    random, grown = np.random.default_rng(0), []
    matrix = random.normal(size=(300, 4)).astype(np.float32)
    targets = np.column_stack([matrix[:, 0] > 0, matrix[:, 1]])
    matrix[random.random(matrix.shape) < 0.2] = np.nan
    fit = RandomForestRegressor.fit
    monkeypatch.setattr(
        RandomForestRegressor, "fit", lambda self, *given: grown.append(self) or fit(self, *given)
    )
    stored = forest.Forest.fit(matrix, targets, np.arange(300) % 2, 2)
    assert stored.scores(matrix, np.ones(300)) == pytest.approx(grown[1].predict(matrix), abs=2e-3)


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_scores_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth, chances = np.r_[0, 2, random.integers(3, size=30)], random.dirichlet([1, 1, 1], 32).round(1)
    found = scores_of(Answers(chances.argmax(axis=1), chances), truth, SEVERE)
    assert found["auroc"] == pytest.approx(metrics.roc_auc_score(truth == 2, chances[:, 2]))
    assert found["macro_f1"] == pytest.approx(
        metrics.f1_score(truth, chances.argmax(axis=1), average="macro")
    )
    numbers = scores_of(Answers(0 * truth, chances[:, :1]), truth / 2, [False])
    assert numbers["r2"] == pytest.approx(metrics.r2_score(truth / 2, chances[:, 0]))


def test_it_asks_once_about_each_kind_of_thing_that_it_has_not_met():
    kinds = np.repeat(np.arange(5), 20)
    looks = (3 * np.eye(5)[kinds] + np.random.default_rng(0).normal(0, 0.05, (100, 5))).astype(np.float32)
    chosen = most_useful(looks, np.arange(5), np.arange(5, 100), np.ones(95), 4)
    assert sorted(kinds[chosen]) == [1, 2, 3, 4]


def test_a_few_crowded_blocks_are_cut_up_however_many_lone_things_there_are():
    dice = np.random.default_rng(0)
    crowds = dice.uniform(0, 500, (300, 2)) + np.repeat([[0, 0], [5120, 0]], 150, axis=0)
    lone = np.column_stack([np.arange(25) * 1024, np.full(25, 9000)])
    assert np.bincount(blocks_of(np.concatenate([crowds, lone]))).max() < 50


def test_a_perfect_score_on_few_things_still_has_an_interval():
    truth = np.arange(40) % 2
    found = against_chance(
        Answers(truth, np.eye(2)[truth]), truth, [False, True], np.arange(40) // 4, "auroc"
    )
    assert (found["low"], found["high"]) == (pytest.approx(0.85), 1)
