"""A released model of grades, as someone with only the release would run it."""

import csv
import json
import sys

import numpy as np
import pytest
import requests

from hub.accounts.people import create_key
from hub.attachments.attaching import attach
from hub.errors import Conflict
from hub.footprints.importing import import_footprints
from hub.progress import silent
from stac_export.harvesting.as_model import import_as_model
from stac_export.harvesting.sources import add_source
from stac_export.static_catalog import export_catalog
from tests.hub.attachments.files import photo_file, written
from tests.play import geojson_file
from tests.stac_export.onnx_grades import released_answers
from tests.stac_export.releasing import (
    assert_valid,
    model_file,
    properties_of,
    publish,
    run_snippet,
    stored_files,
)
from tests.surveys import table_project
from tests.training.grades.estate import WRECKED, estate_project, grade_rows, write_estate
from training.grades.keeping import load_weights
from training.grades.rounds import train_round
from training.grades.things import Things
from training.learners.objects import files
from training.learners.objects.model import ALL
from training.models import champion_of

pytestmark = pytest.mark.learns

KEEP = "\nimport json; json.dump(dict(zip(names, answers.tolist())), open('answers.json', 'w'))"


def hubs_answers(project, fitted=None):
    own = load_weights(champion_of(project))
    return (fitted or own).answer(Things(project).evidence_for(own, silent))[ALL].outputs


def snippets_answers(release, server, folder, **environment):
    """The rows of the footprints that it ran on, and what it said of them."""
    run_snippet(release, server, folder, KEEP, "grades", **environment)
    said = json.loads((folder / "answers.json").read_text())
    ids = list(release.project.footprints.order_by("pk").values_list("source_id", flat=True))
    return [ids.index(name) for name in said], np.array(list(said.values()))


def documents_of(release):
    stored = [
        each for collection in release.collections.all() for each in (collection, *collection.items.all())
    ]
    return [json.loads(each.document) for each in stored]


@pytest.fixture
def estate(db, tmp_path, monkeypatch):
    """Trained on two rows of houses: on imagery, a photo or two of most, and a survey."""
    monkeypatch.setattr("training.learners.objects.describing.PHOTO_PATCHES", 4)
    houses = write_estate(tmp_path, hidden=[3, 16])[:18]
    project = estate_project("estate", tmp_path, "damage", houses[:17], has_before=True)
    lines = ["lon,lat,owner,photo"]
    for n, house in enumerate(houses):
        photo_file(tmp_path / f"photos/{n}.jpg", (200 * int(WRECKED[n]), 10 * n, 0))
        photos = ";".join(f"{each}.jpg" for each in [n, 0][: n % 3])
        lines.append(f"{house.centroid.x},{house.centroid.y},{['Asha', '/bin'][n % 2]},{photos}")
    attach(project, "table", written(tmp_path / "survey.csv", "\n".join(lines)), silent)
    attach(project, "photos", tmp_path / "photos", silent, key="photo")
    grade_rows(project, tmp_path, houses, 2)
    train_round(project, silent)
    project.trained.update(trials={"secret-camp": {"auroc": 0.5}})
    import_footprints(project, geojson_file(tmp_path / "more.geojson", houses[17:]), silent)
    return project


def test_pictures_photos_and_columns_give_the_hubs_chances(
    transactional_db, estate, live_server, organiser, client, tmp_path
):
    release, ours = publish(estate, public=False, predictions=True), hubs_answers(estate)

    assert release.summary["model"]["sources"] == ["imagery", "photos", "columns"]
    assert np.nanstd(ours[:, 0]) > 0.1
    np.testing.assert_allclose(released_answers(release), ours, atol=0.02)
    assert np.array_equal(
        hubs_answers(estate, files.load(model_file(release, "weights.safetensors"))), ours, True
    )
    rows, theirs = snippets_answers(release, live_server, tmp_path, TRAINATHON_KEY=create_key(organiser))
    assert list(np.nan_to_num(theirs).argmax(axis=1)) == list(np.nan_to_num(ours[rows]).argmax(axis=1))
    said = list(csv.DictReader(model_file(release, "predictions.csv").read_text("utf-8-sig").splitlines()))
    assert (said[3]["damage"], said[17]["origin"]) == ("not-assessed", "model")
    assert float(said[17]["p_destroyed"]) == pytest.approx(ours[17, -1], abs=1e-4)

    everything = b"".join([*stored_files(release).values(), json.dumps(documents_of(release)).encode()])
    for secret in ("secret-camp", champion_of(estate).inputs, str(tmp_path), sys.prefix):
        assert secret.encode() not in everything
    client.force_login(organiser)
    page, datasheet = (
        client.get(release.get_absolute_url()).text,
        model_file(release, "datasheet.md").read_text("utf-8"),
    )
    assert ("snippet-grades" in page, "snippet-onnx" in page) == (True, False)
    for text in ("Photos alone", "All together", "features of ground photos"):
        assert (text in page, text in datasheet) == (True, True)

    export_catalog(release, tmp_path / "catalog")
    dataset = add_source(str(tmp_path / "catalog"), by_operator=True).datasets.get()
    assert "Import the model" not in client.get(dataset.get_absolute_url()).text
    with pytest.raises(Conflict, match="Only a model of outlines"):
        import_as_model(dataset, "theirs", silent)

    # In public, photos and tables need a licence that lets them out.
    for kind in ("photos", "table"):
        withheld = publish(estate, predictions=True)
        assert withheld.summary["model"] is None
        assert any(f"{kind} whose licence" in note for note in withheld.notes)
        assert "asha" not in str(stored_files(withheld)).lower()
        assert f"{withheld}_model" not in json.dumps(documents_of(withheld))
        estate.attachments.filter(kind=kind).update(licence="CC0-1.0")
    assert publish(estate).summary["model"]["onnx"]
    estate.trained.update(is_borrowed=True)
    assert publish(estate, public=False).summary["model"] is None


@pytest.fixture
def survey(db, tmp_path):
    """A number that nothing in the table explains."""
    random = np.random.default_rng(0)
    rows = [
        f"H{n},v{n % 40},{n % 50 or ''},{['Mud', 'brick'][n % 2]},{random.random():.3f}" for n in range(200)
    ]
    path = written(tmp_path / "survey.csv", "\n".join(["id,village,age,walls,poverty", *rows]))
    project = table_project(path, "poverty", group="village")
    train_round(project, silent)
    return project


def test_a_tables_model_has_no_place_and_gives_the_hubs_numbers(
    transactional_db, survey, live_server, tmp_path
):
    release = publish(survey, predictions=True)

    rows, theirs = snippets_answers(release, live_server, tmp_path)
    assert len(rows) == 200
    np.testing.assert_allclose(theirs, hubs_answers(survey)[rows], atol=1e-6)
    assert properties_of(release)["mlm:tasks"] == ["regression"]
    items = requests.get(f"{live_server.url}/stac/search").json()["features"]
    assert [each["geometry"] for each in items] == [None] * 3
    assert "No better than chance" in requests.get(live_server.url + release.get_absolute_url()).text
    assert "no better than chance" in model_file(release, "datasheet.md").read_text("utf-8")


def test_their_documents_meet_their_schemas(shared, estate, survey):
    for project in (estate, survey):
        assert_valid(documents_of(publish(project, public=False, predictions=True)), shared)
