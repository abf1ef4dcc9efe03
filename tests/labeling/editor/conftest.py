import pytest

from hub.footprints.models import Footprint
from labeling.tasks.models import Suggestion
from labeling.tasks.suggestions import replace_suggestions
from tests.labeling.editor.screen import MapScreen
from tests.play import box_in


@pytest.fixture
def task(project):
    return project.tasks.filter(split="train").order_by("x", "y").first()


@pytest.fixture
def open_editor(open_page, task):
    """open_editor(user, purpose) is the editor on the task."""

    def visit(user, purpose="map", **options):
        page = open_page(user, f"/projects/{task.project.slug}/{purpose}/?task={task.pk}", **options)
        return MapScreen(page, task)

    return visit


@pytest.fixture
def add_footprints(task):
    """Puts an 8 m footprint at each place."""

    def add(*places):
        return [
            Footprint.objects.create(
                project=task.project, source_id=str(place), geometry=box_in(task, *place), licence="ODbL-1.0"
            )
            for place in places
        ]

    return add


@pytest.fixture
def add_suggestions(task):
    """Has a model suggest an 8 m building at each place."""

    def add(*places):
        common = {"task": task, "model_id": 1, "class_name": "building", "confidence": 0.9}
        replace_suggestions(task, 1, [Suggestion(geometry=box_in(task, *at), **common) for at in places])
        return list(task.suggestions.order_by("pk"))

    return add
