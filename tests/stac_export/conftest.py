import datetime

import pytest
import rasterio
from rest_framework.test import APIClient

from hub.imagery.importing import import_imagery
from hub.progress import silent
from labeling.tasks.answers import Drawn
from tests.play import add_footprint, box_in, finish, judge, map_task, small_project, task_at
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


@pytest.fixture
def roads(db, town):
    project = small_project("roads", town, "roads")
    project.tasks.update(split="train")
    return project


@pytest.fixture
def damage(db, town, tmp_path, mapper, validator):
    """One task, with a destroyed building, a whole one and one that cannot be told."""
    project = small_project("damage", town, "damage")
    with (
        rasterio.open(town / "image.tif") as after,
        rasterio.open(
            tmp_path / "before.tif", "w", **after.profile | {"compress": "deflate", "photometric": "rgb"}
        ) as before,
    ):
        before.write(255 - after.read())
    facts = {"licence": "CC-BY-NC-4.0", "date": datetime.date(2020, 1, 2)}
    import_imagery(project, [tmp_path / "before.tif"], silent, role="before", **facts)
    task = task_at(project, 1, 1)
    one, other, unclear = (add_footprint(project, box_in(task, east, 20)) for east in (10, 25, 40))
    grades = [
        Drawn(footprint=each.pk, class_name=name) for each, name in [(one, "destroyed"), (other, "no-damage")]
    ]
    map_task(task, mapper, grades, unsure=[unclear.pk])
    judge(task, validator, "accept")
    return project
