"""The rules around the learner, with a stand-in whose scores the test chooses."""

import pytest

from hub.errors import HubError
from hub.geo.plane import to_plane
from hub.progress import silent
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.importing import import_labels
from labeling.tasks.models import Suggestion
from tests.play import owned_by
from training import examples, workshop
from training.champions import train_challenger
from training.learners.ground import Outline
from training.models import champion_of
from training.suggesting import suggest_ahead


class Fitted:
    cutoff = 0.5

    def __init__(self, skill):
        self.skill = skill

    def describe(self):
        return {}

    def save(self, path):
        path.write_text(str(self.skill))


@pytest.fixture
def learner(monkeypatch, roofs):
    """Each model finds the share of the roofs that is next in `skills`."""

    class Learner(workshop.Workshop):
        skills, starts = [], []

        def __init__(self, project):
            self.project = project

        def fit(self, lesson, previous, deep, progress):
            self.starts.append(previous and previous.skill)
            return Fitted(self.skills.pop(0))

        def outlines(self, model, region, progress):
            found = [roof for roof in to_plane(roofs) if roof.intersects(region)]
            return [Outline(roof, 0, 0.9) for roof in found[: round(model.skill * len(found))]]

    monkeypatch.setattr(workshop, "Workshop", Learner)
    monkeypatch.setattr(
        workshop, "load", lambda model: Fitted(float(workshop.stored_path(model.weights).read_text()))
    )
    return Learner


@pytest.fixture
def labelled(project, town):
    import_labels(project, town / "labels.geojson", town / "train.geojson", silent)


def test_a_challenger_takes_over_only_if_it_is_better(project, labelled, learner):
    learner.skills += [0.6, 0.3, 0.6, 0.9]
    champions = [train_challenger(project, silent) and champion_of(project).version for _ in range(4)]
    assert champions == [1, 1, 1, 4]
    assert learner.starts == [None, 0.6, 0.6, 0.6]
    assert set(champion_of(project).metrics) == {"validation", "test"}
    assert not project.tasks.filter(split="test", accepted__in=champion_of(project).submission_ids).exists()


def test_training_starts_afresh_when_the_validation_split_takes_over(project, labelled, learner, monkeypatch):
    learner.skills += [1.0, 0.7]
    train_challenger(project, silent)
    monkeypatch.setattr(examples, "FEWEST_VALIDATION_LABELS", 3)
    train_challenger(project, silent)
    assert learner.starts == [None, None]
    assert (champion_of(project).version, champion_of(project).basis) == (2, "split")


def test_nothing_accepted_is_a_clear_error(project):
    with pytest.raises(HubError, match="nothing to learn from yet"):
        train_challenger(project, silent)


def test_suggestions_go_to_the_next_tasks_first_and_never_to_blind_ones(
    project, learner, add_model, roofs, mapper, monkeypatch
):
    monkeypatch.setattr(workshop, "load", lambda model: Fitted(1))
    first = add_model()
    queue = list(in_serving_order(project.tasks.filter(split="train")))
    done = suggest_ahead(project, silent, should_yield=lambda: True)
    assert list(in_serving_order(project.tasks.filter(suggested_by=first.pk))) == queue[:done] != queue

    suggest_ahead(project, silent, should_yield=lambda: False)
    assert not Suggestion.objects.exclude(task__split="train").exists()
    assert [task.suggestions.count() for task in queue] == [len(owned_by(task, roofs)) for task in queue]

    held = claim(project, mapper, "map").task
    second = add_model()
    suggest_ahead(project, silent, should_yield=lambda: False)
    assert list(project.tasks.filter(split="train").exclude(suggested_by=second.pk)) == [held]
