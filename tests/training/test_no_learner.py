"""A project whose recipe has no learner is left to people."""

import re

import pytest
from django.core.management import call_command
from django.urls import get_resolver

from hub.errors import Conflict
from hub.jobs.models import Job
from hub.projects.lifecycle import change_project
from hub.recipes.recipe import recipe_source
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease
from tests.hub.site.test_permissions import routes
from tests.play import box_in, finish
from tests.stac_export.releasing import publish
from training import scheduling
from training.tracing import scheduling as tracing

REFUSAL = "No model learns from Town"

# Detection and the explorer need no model of the project's own.
ELSEWHERE = "detect|explorer|totals|districts|scores|csv|gpkg"


@pytest.fixture
def by_hand(project, mapper, validator):
    task = project.tasks.filter(split="train").first()
    finish(task, mapper, validator, [box_in(task, 30, 30)])
    change_project(project, recipe_source=re.sub("learner = .*", "", recipe_source("buildings")))
    return project


def test_beat_asks_for_nothing(by_hand, mapper):
    claim(by_hand, mapper, Lease.Purpose.MAP)
    scheduling.schedule()
    tracing.schedule()
    assert not Job.objects.exists()


def test_every_page_and_endpoint_refuses(by_hand, organiser, client):
    client.force_login(organiser)
    values = {"slug": "town", "lease_id": claim(by_hand, organiser, Lease.Purpose.MAP).pk}
    for route in (each for each in routes(get_resolver("training.urls")) if not re.search(ELSEWHERE, each)):
        address = "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(values.get(match[1], 1)), route)
        replies = [
            getattr(client, method)(address, {"clicks": []}, content_type="application/json")
            for method in ("get", "post", "put")
        ]
        answers = {(each.status_code, REFUSAL in each.text) for each in replies if each.status_code != 405}
        assert answers == {(409, True)}, route
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    "line",
    [
        "train town",
        "train town --deep --at 22:00",
        "predict town --out never.geojson",
        "tracer town",
        "count town",
        "base create pooled --from town town",
    ],
)
def test_every_command_refuses(by_hand, line):
    with pytest.raises(Conflict, match=REFUSAL):
        call_command(*line.split())


def test_its_outlines_can_be_published_but_not_pooled(by_hand):
    with pytest.raises(Conflict, match=REFUSAL):
        call_command("base", "create", "pooled", "--from", publish(by_hand).name, "town")


def test_its_page_has_no_model_panel(by_hand, organiser, client):
    client.force_login(organiser)
    assert 'id="model"' not in client.get("/projects/town/").text
