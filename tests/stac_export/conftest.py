import pytest
from rest_framework.test import APIClient

from tests.play import box_in, finish, task_at
from tests.stac_export.releasing import add_champion, publish


@pytest.fixture
def worked(project, mapper, validator):
    """The project with three tasks of its top row accepted: two with a building, then an empty one."""
    for column in range(3):
        task = task_at(project, column, 0)
        finish(task, mapper, validator, [box_in(task, 20, 30)] if column < 2 else [])
    return project


@pytest.fixture
def public(worked):
    add_champion(worked)
    return publish(worked)


@pytest.fixture
def private(worked):
    add_champion(worked)
    return publish(worked, public=False)


@pytest.fixture
def anyone(db):
    client = APIClient()
    client.default_format = "json"
    return client
