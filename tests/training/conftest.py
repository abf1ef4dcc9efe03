import numpy as np
import pytest

from hub.geo.plane import to_plane
from hub.progress import silent
from hub.storage.files import stored_path
from labeling.tasks.importing import import_labels
from training import workshop
from training.learners.ground import Outline
from training.models import Model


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
    """A stand-in for the learner. Each model finds the share of the roofs that is next in `skills`."""

    class Learner(workshop.Workshop):
        skills, starts = [], []

        def __init__(self, project):
            self.project = project

        def fit(self, training, validation, progress, previous=None, **options):
            self.starts.append(previous and previous.skill)
            return Fitted(self.skills.pop(0))

        def outlines(self, model, region, progress, cutoff=None):
            found = [roof for roof in to_plane(roofs) if roof.intersects(region)]
            return [Outline(roof, 0, 0.9) for roof in found[: round(model.skill * len(found))]]

        def appearance(self, region):
            return np.array([1.0, 0.0])

    monkeypatch.setattr(workshop, "Workshop", Learner)
    monkeypatch.setattr(
        workshop, "load", lambda model, size=None: Fitted(float(stored_path(model.weights).read_text()))
    )
    return Learner


@pytest.fixture
def labelled(project, town):
    import_labels(project, town / "labels.geojson", town / "train.geojson", silent)


@pytest.fixture
def add_model(project):
    """A champion's row, for tests of what happens around training."""

    def add(**fields):
        project.trained.update(is_champion=False)
        defaults = {
            "card": {},
            "metrics": {},
            "cutoff": 0.5,
            "label_count": 1,
            "submission_ids": [],
            "seconds": 1,
        }
        version = project.trained.count() + 1
        return Model.objects.create(
            project=project, version=version, is_champion=True, won=True, **defaults | fields
        )

    return add
