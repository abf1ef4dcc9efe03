import uuid

import pytest

from labeling.reviews.questions import answer
from tests import play


@pytest.fixture
def worked(project, mapper, other_mapper, validator):
    """Tasks of the mapper's that were accepted, fixed, returned and left to wait, and one of another's."""
    tasks = list(project.tasks.order_by("pk"))
    for task in tasks[:4]:
        play.map_task(task, mapper, [play.box_in(task, 20, 30), play.box_in(task, 40, 30)])
    play.judge(tasks[0], validator, "accept", comment="")
    play.judge(tasks[1], validator, "fix", [play.box_in(tasks[1], 20, 30)], comment="One is a car.")
    play.judge(tasks[2], validator, "return", comment="<b>Square</b> the corners.")
    play.map_task(tasks[4], other_mapper, [play.box_in(tasks[4], 20, 30)])
    play.judge(tasks[4], validator, "return", comment="For another.")
    answer(
        tasks[0].questions.create(author=mapper, key=uuid.uuid4(), text="A tent?"), validator, "Yes, map it."
    )
    tasks[0].questions.create(author=other_mapper, key=uuid.uuid4(), text="A shed?")
    return tasks
