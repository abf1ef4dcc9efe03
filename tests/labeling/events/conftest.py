from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.events.models import Event
from labeling.events.organising import save_event


@pytest.fixture
def event(project):
    """It began an hour ago, and has an hour to go."""
    now, hour = timezone.now(), timedelta(hours=1)
    return save_event(Event(), [project], name="Mapathon", starts_at=now - hour, ends_at=now + hour, goal=10)


@pytest.fixture
def tasks(project):
    return list(project.tasks.order_by("pk"))


@pytest.fixture
def signed_in(client):
    def as_user(user):
        client.force_login(user)
        return client

    return as_user
