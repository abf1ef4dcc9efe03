"""The rules around the learner, with a stand-in whose scores the test chooses."""

import pytest

from hub.errors import HubError
from hub.progress import silent
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.models import Suggestion
from tests.play import owned_by
from tests.training.conftest import Fitted
from training import champions, examples, workshop
from training.champions import pin
from training.models import champion_of
from training.rounds import train_round
from training.suggesting import suggest_ahead


def test_a_challenger_takes_over_only_if_it_is_better(project, labelled, learner):
    learner.skills += [0.6, 0.3, 0.6, 0.9]
    versions = [train_round(project, silent) and champion_of(project).version for _ in range(4)]
    assert versions == [1, 1, 1, 4]
    assert learner.starts == [None, 0.6, 0.6, 0.6]
    assert set(champion_of(project).metrics) == {"validation", "test"}
    assert not project.tasks.filter(split="test", accepted__in=champion_of(project).submission_ids).exists()


def test_training_starts_afresh_when_the_validation_split_takes_over(project, labelled, learner, monkeypatch):
    learner.skills += [1.0, 0.7]
    train_round(project, silent)
    monkeypatch.setattr(examples, "FEWEST_VALIDATION_LABELS", 3)
    train_round(project, silent)
    assert learner.starts == [None, None]
    assert (champion_of(project).version, champion_of(project).basis) == (2, "split")


def test_nothing_accepted_is_a_clear_error(project):
    with pytest.raises(HubError, match="nothing to learn from yet"):
        train_round(project, silent)


def test_suggestions_go_to_the_next_tasks_first_and_never_to_blind_ones(
    project, learner, add_model, roofs, mapper, monkeypatch
):
    monkeypatch.setattr(workshop, "load", lambda model, size=None: Fitted(1))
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


def test_a_pinned_champion_stays_until_it_is_unpinned(project, labelled, learner, organiser, api):
    learner.skills += [0.3, 0.6, 0.9, 1.0]
    train_round(project, silent)
    train_round(project, silent)
    assert api(organiser).put("/api/projects/town/champion/", {"version": 1}).status_code == 204
    assert "Model 1 is pinned, and stays champion" in train_round(project, silent)
    assert champion_of(project).version == 1
    pin(project, None)
    train_round(project, silent)
    assert champion_of(project).version == 4


def test_only_recent_champions_keep_their_weights(
    project, labelled, learner, monkeypatch, settings, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(champions, "KEPT", 1)
    learner.skills += [0.3, 0.6, 0.9, 0.1, 0.1]
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(5):
            train_round(project, silent)
    assert [model.version for model in project.trained.exclude(weights="")] == [2, 3, 5]
    assert len(list(settings.MEDIA_ROOT.rglob("*.safetensors"))) == 3
    with pytest.raises(HubError, match="too old"):
        pin(project, 1)
