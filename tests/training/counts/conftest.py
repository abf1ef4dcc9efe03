import itertools

import pytest

from hub.progress import silent
from labeling.tasks.models import Suggestion
from tests.play import finish, owned_by
from training.counts import sweeping
from training.counts.jobs import count_now


@pytest.fixture
def finds(monkeypatch, roofs):
    """The outlines and classes that every model finds: to begin with, four in five of the true roofs."""
    found = [(roof, "building") for number, roof in enumerate(roofs) if number % 5]

    class Predictor:
        def __init__(self, model):
            pass

        def find(self, region, progress):
            return [Suggestion(geometry=s, class_name=name) for s, name in found if s.intersects(region)]

    monkeypatch.setattr(sweeping, "Predictor", Predictor)
    return found


@pytest.fixture
def add_model(add_model):
    return lambda **fields: add_model(**{"weights": "model.safetensors", "basis": "split", **fields})


@pytest.fixture
def blind(project):
    """Six of the twelve tasks, made blind. A town this small would have two."""
    tasks = list(project.tasks.order_by("x", "y"))[::2]
    project.tasks.update(split="train")
    for task, split in zip(tasks, itertools.cycle(["test", "validation"])):
        task.split = split
        task.save()
    return tasks


@pytest.fixture
def label(mapper, validator, roofs):
    return lambda tasks: [finish(task, mapper, validator, owned_by(task, roofs)) for task in tasks]


@pytest.fixture
def counted(project, blind, label, finds, add_model):
    """The project with its blind tasks finished and a model's count stored."""
    label(blind)
    add_model()
    count_now(project, silent)
    return project
