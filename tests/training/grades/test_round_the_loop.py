"""Every shipped recipe of grades is labelled, validated, learned, suggested and published."""

import csv
import json

import numpy as np
import pytest
import shapely
from django.core.management import call_command
from PIL import Image

from hub.attachments.attaching import attach
from hub.jobs.runner import run_now
from hub.progress import silent
from hub.recipes.recipe import parse_recipe, shipped_sources
from labeling.tasks.answers import Drawn
from labeling.tasks.claims import in_serving_order
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings
from tests.play import finish, geojson_file
from tests.stac_export.releasing import publish
from tests.surveys import table_project
from tests.training.grades.estate import WRECKED, answer, estate_project, grade_rows, write_estate
from training import jobs
from training.models import champion_of
from training.predicting import predictions

pytestmark = pytest.mark.learns

ON_TABLES = {"earthquake-damage", "flood-damage", "inspection"}
BY_PHOTOS = {"soft-storey", "fire-risk"}
GRADES = {name for name, source in shipped_sources().items() if parse_recipe(source).shape == "grade"}


def grade_what_it_suggests(project, mapper, validator):
    """Gives the labels. The next model learns from them."""
    for kind in (jobs.train, jobs.order, jobs.suggest):
        run_now(kind, project, silent)
    task = in_serving_order(project.tasks.filter(split="train", state="open"))[0]
    suggestions = offered(Surroundings(task))
    assert task.is_asked
    assert {each.footprint_id for each in suggestions} == {
        each.pk for each in Surroundings(task).own_footprints
    }
    grades = [
        Drawn(footprint=each.footprint_id, class_name=each.class_name, value=each.value, suggestion=each.pk)
        for each in suggestions
    ]
    submission = finish(task, mapper, validator, grades)
    assert set(submission.labels.values_list("origin", flat=True)) == {"suggested"}
    run_now(jobs.train, project, silent)
    assert submission.pk in project.trained.last().submission_ids
    released = publish(project, public=False, predictions=True).summary
    assert released["model"]["version"] == champion_of(project).version
    assert released["predictions"] == project.footprints.count()


def attach_photos(project, folder, houses):
    """The roofs tell nothing, so the photos must."""
    (folder / "photos").mkdir()
    for index, is_wrecked in enumerate(WRECKED):
        stripes = np.arange(48) // (2 if is_wrecked else 24) % 2 * 200 + index
        Image.fromarray(np.tile(stripes, (48, 1)).astype("uint8")).save(folder / f"photos/{index}.png")
    rows = [f"{each.centroid.x},{each.centroid.y},{index}.png" for index, each in enumerate(houses)]
    (folder / "visits.csv").write_text("\n".join(["lon,lat,photo", *rows]))
    attach(project, "table", folder / "visits.csv", silent)
    attach(project, "photos", folder / "photos", silent, key="photo")


@pytest.mark.parametrize("recipe", sorted(GRADES - ON_TABLES))
def test_on_imagery(recipe, db, tmp_path, mapper, validator, settings, monkeypatch):
    monkeypatch.setattr("training.learners.objects.describing.PHOTO_PATCHES", 4)
    is_unseen = recipe in BY_PHOTOS or recipe == "damage-forecast"
    houses = write_estate(tmp_path, wrecked=WRECKED & (not is_unseen))
    project = estate_project("estate", tmp_path, recipe, houses, has_before=recipe.startswith("damage"))
    if recipe in BY_PHOTOS:
        attach_photos(project, tmp_path, houses)
    elif is_unseen:
        rows = [
            f"{each.centroid.x},{each.centroid.y},{40 + 30 * hit}"
            for each, hit in zip(houses, WRECKED, strict=True)
        ]
        (tmp_path / "wind.csv").write_text("\n".join(["lon,lat,gust", *rows]))
        attach(project, "table", tmp_path / "wind.csv", silent)
    grade_rows(project, tmp_path, houses, 4)

    grade_what_it_suggests(project, mapper, validator)

    found = list(predictions(project, silent))
    tree = shapely.STRtree([shape for _, shape, _ in found])
    said = [found[tree.nearest(each.centroid)][2][project.recipe.column] for each in houses[32:]]
    truth = [answer(project.recipe, each) for each in WRECKED[32:]]
    assert said == (pytest.approx(truth, abs=20) if project.recipe.number else truth)
    if is_unseen:
        alone = champion_of(project).metrics["validation"]["alone"]
        assert alone["photos" if recipe in BY_PHOTOS else "columns"]["auroc"] > 0.95
        assert alone["imagery"]["auroc"] < 0.8


@pytest.mark.parametrize("recipe", sorted(ON_TABLES))
def test_on_a_table(recipe, db, tmp_path, mapper, validator, client):
    """Only old mud houses fall."""
    asked, random = parse_recipe(shipped_sources()[recipe]), np.random.default_rng(0)
    houses = [
        (n, f"v{n % 20}", random.integers(50), random.choice(["mud", "brick"]), random.random())
        for n in range(400)
    ]
    truth = [answer(asked, age > 20 and walls == "mud") for _, _, age, walls, _ in houses]
    with (tmp_path / "survey.csv").open("w", newline="") as file:
        rows = [[*house, grade * bool(house[0] % 7)] for house, grade in zip(houses, truth, strict=True)]
        csv.writer(file).writerows([["id", "village", "age", "walls", "<luck>", asked.column], *rows])
    project = table_project(tmp_path / "survey.csv", recipe, group="village")

    grade_what_it_suggests(project, mapper, validator)

    call_command("predict", "survey", "--out", tmp_path / "said.csv")
    with (tmp_path / "said.csv").open(encoding="utf-8-sig") as file:
        said = {int(row["footprint"]): row[asked.column] for row in csv.DictReader(file)}
    assert np.mean([said[n] == truth[n] for n in range(0, 400, 7)]) > 0.95
    shares = dict(champion_of(project).report["importance"])
    assert min(shares["age"], shares["walls"]) > 0.2 > 0.02 > shares["<luck>"]
    client.force_login(mapper)
    assert "Which columns matter" in client.get("/projects/survey/model/").text


def test_a_footprint_that_no_imagery_shows_is_not_assessed(db, tmp_path):
    """The black is marked by no mask. New footprints are answered by the model that there is."""
    houses = write_estate(tmp_path, hidden=[3, 40])
    project = estate_project("estate", tmp_path, "damage", houses[:44], has_before=True)
    grade_rows(project, tmp_path, houses, 3)
    call_command("train", "estate")
    call_command("footprints", "import", "estate", geojson_file(tmp_path / "more.geojson", houses[44:]))

    call_command("predict", "estate", "--out", tmp_path / "said.geojson")

    features = json.loads((tmp_path / "said.geojson").read_text())["features"]
    assert all(shapely.equals([shapely.geometry.shape(each["geometry"]) for each in features], houses))
    said = [each["properties"] for each in features]
    assert [(said[n]["damage"], said[n]["probabilities"]) for n in (3, 40)] == [("not-assessed", None)] * 2
    assert [each["damage"] == "destroyed" for each in said[41:]] == list(WRECKED[41:])
    assert list(said[0]["probabilities"]) == project.recipe.class_names
    assert sum(said[0]["probabilities"].values()) == pytest.approx(1, abs=1e-3)
    assert champion_of(project).report["not_assessed"] == 2
