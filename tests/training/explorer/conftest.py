import pytest

from tests.training.explorer.scene import Scene


@pytest.fixture
def scene(db, town, tmp_path):
    return Scene(town, tmp_path)
