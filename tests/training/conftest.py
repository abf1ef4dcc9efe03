import pytest

from training.models import Model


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
