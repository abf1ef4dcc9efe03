import threading

import pytest

from tests.play import task_at


@pytest.fixture
def task(project):
    """One that may have suggestions."""
    project.tasks.update(split="train")
    return task_at(project, 0, 1)


@pytest.fixture(scope="session")
def listening():
    from tests.labeling.bridges.mock_studio import Server

    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def remote(listening):
    """An empty Label Studio."""
    listening.reset()
    return listening
