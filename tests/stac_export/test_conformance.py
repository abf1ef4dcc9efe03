"""The hub as outside tools judge it, with a release that has a real model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.template.loader import render_to_string
from pystac_client import Client

from hub.accounts.people import create_key
from hub.geo.geojson import geometry_json
from labeling.tasks.answers import Drawn
from stac_export.access import grant
from stac_export.models import Collection
from tests.play import add_footprint, box_in, finish, line_in, new_project, small_project, task_at
from tests.stac_export.releasing import add_untrained_champion, assert_valid, publish

MLHUB = Path(os.environ.get("MLHUB_VENV") or Path(__file__).parents[2] / ".venv/mlhub")
CLASSES = ["core", "collections", "features", "item-search"]
EXTENSIONS = [f"{name}#{each}" for name in ("features", "item-search") for each in ("sort", "fields")]

pytestmark = pytest.mark.learns


@pytest.fixture
def root(shared, transactional_db, worked, live_server):
    add_untrained_champion(worked)
    # The validator looks up no host by name.
    return f"{live_server.url.replace('localhost', '127.0.0.1')}/stac/"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("public", [True, False])
def test_mlhubs_own_client_can_do_everything(public, root, shared, worked, mapper):
    assert (MLHUB / "bin/python").exists(), "install the client: make .venv/mlhub/installed"
    release = publish(worked, public=public)
    if not public:
        grant(release, mapper.username)
    said = run(MLHUB / "bin/python", shared / "tools/check_mlhub.py", root, create_key(mapper))
    assert said.endswith(" passed, 0 failed\n")


def test_the_pages_snippet_for_that_client_runs(root, worked, mapper, tmp_path):
    code = render_to_string("stac_export/snippets/mlhub.txt", {"root": root, "release": publish(worked)})
    run(
        MLHUB / "bin/python",
        "-c",
        code,
        cwd=tmp_path,
        env=os.environ | {"TRAINATHON_KEY": create_key(mapper)},
    )
    assert len(list(tmp_path.glob("data/town_v1/*/*/mask.tif"))) == 3


def test_the_stac_api_validator_finds_no_errors(root, shared, worked):
    publish(worked)
    said = run(
        sys.executable,
        shared / "tools/offline_api_validator.py",
        f"--root-url={root}",
        "--collection=town_v1_labels",
        f"--geometry={json.dumps(geometry_json(task_at(worked, 1, 0).geometry))}",
        "--fields-nested-property=properties.ml-aoi:split",
        "--validate-pagination",
        *(f"--conformance={name}" for name in CLASSES + EXTENSIONS),
    )
    assert "Errors: none" in said


def test_every_document_meets_its_schemas(
    root, shared, worked, damage, roads, mapper, validator, town, monkeypatch
):
    found = [(None, box_in(task_at(worked, 0, 1), 5, 5), {"class": "building"})]
    monkeypatch.setattr("stac_export.building.predictions.predictions", lambda *arguments: found)
    publish(worked, predictions=True)
    publish(damage)
    finish(task := task_at(roads, 0, 0), mapper, validator, [line_in(task, (5, 5), (50, 50))])
    publish(roads)
    camp = new_project("camp", town / "image.tif", is_sensitive=True)
    finish(task_at(camp, 0, 0), mapper, validator)
    publish(camp)
    task = task_at(rates := small_project("rates", town, "poverty"), 0, 0)
    district = add_footprint(rates, box_in(task, 5, 5))
    finish(task, mapper, validator, [Drawn(footprint=district.pk, value=12.5)])
    publish(rates)
    hub = Client.open(root)
    items, least = (list(hub.search(**query).items_as_dicts()) for query in ({}, {"fields": {"include": []}}))
    collections = list(hub.collection_search().collections_as_dicts())
    assert {item["collection"] for item in items} == {each["id"] for each in collections}
    assert {each["trainathon:kind"] for each in collections} == set(Collection.Kind.values)
    assert any("onnx" in item["assets"] for item in items)
    assert_valid([hub.to_dict(), *collections, *items, *least], shared)
