import pytest

from tests.training.learners.village import Village
from training.learners.encoder import load_encoder


@pytest.fixture(scope="session")
def encoder():
    return load_encoder()


@pytest.fixture(scope="session")
def village():
    return Village()
