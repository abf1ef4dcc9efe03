import csv
import io
import itertools
from dataclasses import replace

import numpy as np
import pyogrio
import pytest
import shapely
from django.core.management import call_command

from hub.attachments.columns import note_change
from hub.errors import HubError
from hub.footprints.offset import set_offset
from hub.imagery.describing import describe_imagery
from hub.projects.lifecycle import change_project
from tests.play import add_footprint, box_in, geojson_file, small_project, task_at
from tests.training.explorer.scene import Scene, enthrone
from training.explorer.sketch import sketch_of
from training.explorer.survey import survey_of
from training.explorer.totals import project_totals
from training.explorer.wording import cautions
from training.grades.assessment import Assessment

API = "/api/projects/storm/"


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def severe(row):
    return [row["figures"]["severe"][part] for part in ("by_people", "estimate", "low", "high")]


def test_a_sample_that_is_large_enough_but_uneven_is_not_called_too_small(scene):
    scene.grade("r")
    scene.assess(np.full(192, 0.5))
    totals = project_totals(scene.project)
    assert "Grades so far: 0." in cautions(totals)[0]
    uneven = replace(totals, method=replace(totals.method, sampled=72, sampled_blocks=5))
    assert "lie in one or two blocks" in cautions(uneven)[0]


def test_totals_from_no_grades_to_all(scene, api, organiser):
    client = api(organiser)

    def whole():
        answer = client.get(f"{API}totals/").json()
        row = answer["whole"]
        assert sum(each["footprints"] for each in answer["rows"]) == 192
        return row["footing"], [row[part] for part in ("by_people", "by_model", "not_assessed")], severe(row)

    assert whole() == ("no_model", [0, 0, 192], [0, None, None, None])
    scene.grade("r")
    assert whole() == ("no_model", [32, 0, 160], [8, 8, None, None])
    assert client.get(f"{API}scores/").status_code == 409

    # The model sees too much damage everywhere, and cannot see one building.
    chances = np.where(scene.is_destroyed, 0.97, 0.55)
    chances[np.flatnonzero(scene.letters == "T")[-1]] = np.nan
    scene.assess(chances)
    assert whole() == ("too_few_blocks", [32, 159, 1], [8, round(8 + 40 * 0.97 + 119 * 0.55), None, None])
    scene.grade("vt")
    footing, sources, (given, estimate, low, high) = whole()
    assert (footing, sources, given) == ("estimated", [144, 47, 1], 36)
    assert given <= low < 48 < high < 60
    assert estimate == pytest.approx(48, abs=1)
    figures = project_totals(scene.project).whole.figures
    assert sum(each.estimate for key, each in figures.items() if key != "severe") == pytest.approx(191, abs=1)

    scene.grade("RT")
    assert whole() == ("exact", [192, 0, 0], [48, 48, None, None])


def test_only_finished_blind_tasks_that_were_drawn_are_a_sample(scene):
    scene.assess(np.full(192, 0.5))
    # A survey that lists only the damaged would make everything look destroyed.
    scene.grade("vtr", np.where(scene.is_destroyed, "destroyed", ""))
    assert project_totals(scene.project).method.sampled == 0
    scene.grade("vtr")
    assert project_totals(scene.project).method.sampled == 7 * 16
    scene.assess(np.full(192, 0.5))
    scene.project.trained.update(seen=next(iter(scene.tasks)).geometry)
    assert project_totals(scene.project).method.sampled == 6 * 16
    scene.assess(np.full(192, 0.5))

    scene.project.tasks.filter(split="test").update(in_test_area=True)
    note_change(scene.project)
    totals = project_totals(scene.project, file=scene.districts())
    footings = {row.name: row.footing for row in totals.rows}
    assert (totals.method.sampled, footings["Île <b>"], footings["=1+1"]) == (80, "in_test_area", "estimated")


def test_scores_never_use_test_labels(scene, api, organiser, monkeypatch):
    client = api(organiser)
    scene.grade("vtr")
    chances = np.where(scene.is_destroyed, 0.7, 0.2)
    chances[4::16], chances[np.isin(scene.letters, ["t", "T"])] = 0.6, 1
    scene.assess(chances)
    scores = client.get(f"{API}scores/").json()
    assert (scores["splits"], scores["labels"]) == (["validation", "train"], 112)
    assert (scores["confusion"][0], scores["confusion"][3]) == ([77, 0, 0, 7], [0, 0, 0, 28])
    at = {n: [scores["curve"][part][n] for part in ("found", "mistaken", "flagged")] for n in (0, 60, 70, 71)}
    assert at == {0: [28, 84, 48], 60: [28, 7, 26], 70: [28, 0, 24], 71: [0, 0, 16]}

    monkeypatch.setattr("training.explorer.scores.FEWEST_LABELS", 80)
    scene.assess(chances)
    scores = client.get(f"{API}scores/").json()
    assert (scores["splits"], scores["labels"]) == (["validation"], 80)


def test_districts_and_exports(scene, api, organiser, tmp_path, capsys):
    client, project = api(organiser), scene.project
    scene.grade("vtr")
    chances = np.where(scene.is_destroyed, 0.6, 0.1)
    chances[0], chances[np.flatnonzero(scene.letters == "T")[0]] = 0, np.nan
    scene.assess(chances)
    describe_imagery(project, licence="CC-BY-NC-4.0", credit="@Satellites")
    change_project(project, is_sensitive=True)

    answer = client.post(f"{API}districts/", {"file": scene.districts().open("rb")}, "multipart").json()
    sizes = {row["name"]: row["footprints"] for row in answer["rows"]}
    assert (answer["column"], sizes) == ("ADM2_EN", {"West": 80, "Île <b>": 32, "=1+1": 16, "": 64})
    assert [note[:6] for note in answer["notes"][:3]] == ["1 dist", "1 name", "16 foo"]
    assert answer["notes"][3] == "districts.geojson: 1 shape skipped: not a polygon."
    assert [row["name"] for row in client.get(f"{API}totals/?column=adm1_en").json()["rows"]] == ["Bay", ""]

    far = geojson_file(tmp_path / "far.geojson", [shapely.box(5, 5, 6, 6)])
    for reply, cause in [
        (client.post(f"{API}districts/", {"file": far.open("rb")}, "multipart"), "does not overlap"),
        (client.get(f"{API}totals/?column=town"), "no column town"),
        (client.get(f"{API}totals/?grid=0"), "from 10 to"),
        (client.get(f"{API}footprints.csv?threshold=101"), "threshold"),
    ]:
        assert (reply.status_code, cause in reply.json()["detail"]) == (400, True)

    reply = client.get(f"{API}totals.csv", headers={"Accept-Language": "fr"})
    rows = table(reply.content)
    assert "SENSITIVE-storm-totals.csv" in reply["Content-Disposition"]
    assert [row["name"] for row in rows] == ["Whole project", "West", "Île <b>", "'=1+1", "In no district"]
    assert rows[1]["license"] == "CC-BY-NC-4.0 AND ODbL-1.0"
    assert rows[1]["credit"] == "© OpenStreetMap contributors · @Satellites, CC-BY-NC-4.0"
    assert rows[1]["notice"].startswith("Sensitive")

    rows = table(client.get(f"{API}footprints.csv?threshold=61").content)
    parts = ("source", "grade", "severe_chance", "is_severe", "zone")
    first, unseen, guessed = ([rows[n][part] for part in parts] for n in (0, 48, 49))
    assert first == ["people", "destroyed", "0.0", "1", "West"]
    assert unseen == ["not_assessed", "", "", "", "Île <b>"]
    assert guessed == ["model", "destroyed", "0.6", "0", "Île <b>"]

    out = tmp_path / "out.gpkg"
    call_command("totals", "storm", "--out", out)
    assert "Sensitive" in capsys.readouterr().out
    footprints, totals, about = (
        pyogrio.read_arrow(out, name)[1] for name in ("footprints", "totals", "about")
    )
    assert shapely.equals(shapely.from_wkb(footprints["geom"]), scene.shapes).all()
    assert totals["severe_high"].to_pylist() == [severe(row)[3] for row in [answer["whole"], *answer["rows"]]]
    assert {"notice", "license", "credit", "method"} < set(about["key"].to_pylist())
    with pytest.raises(HubError, match=r"out\.csv or out\.gpkg"):
        call_command("totals", "storm", "--grid", "50", "--out", tmp_path / "out.shp")

    assert client.delete(f"{API}districts/").status_code == 204
    assert client.get(f"{API}totals/").json()["grid"] == 100


def test_every_footprint_is_in_the_cell_that_holds_it_also_after_it_moves(scene):
    for east, metres in [(0, 10), (3, 37), (-20, 150)]:
        with scene.committing():
            set_offset(scene.project, east, 0)
        zones = project_totals(scene.project, metres).zones
        shapes = list(scene.project.footprints.order_by("pk").values_list("geometry", flat=True))
        assert shapely.intersects(zones.shapes[zones.of_footprints], shapely.point_on_surface(shapes)).all()
        assert len(set(zones.names)) == len(zones.names)


def test_numbers_get_means(db, town, tmp_path, client, organiser):
    scene = Scene(town, tmp_path, "poverty")
    truth = np.random.default_rng(0).uniform(20, 60, 192).round()
    scene.grade("vtr", truth)
    scene.assess(values=truth + 10 + np.random.default_rng(1).normal(0, 3, 192))
    mean = project_totals(scene.project).whole.figures["mean"]
    assert mean.low < truth.mean() < mean.high < mean.low + 2
    assert survey_of(scene.project).by_model.sum() == 48

    client.force_login(organiser)
    page = client.get("/projects/storm/explorer/").text
    assert ("Mean: about" in page, "On average the model is" in page, "Threshold" in page) == (
        True,
        True,
        False,
    )
    assert client.get("/projects/storm/explorer/print/").status_code == 200
    assert float(table(client.get(f"{API}footprints.csv").content)[0]["value"]) == truth[0]


@pytest.mark.parametrize(("recipe", "figures"), [("roof", []), ("presence", ["severe"])])
def test_other_recipes_bring_their_own_classes(db, town, client, organiser, recipe, figures):
    project = small_project("storm", town, recipe)
    client.force_login(organiser)
    if not project.recipe.cells:
        assert "nothing to explore" in client.get("/projects/storm/explorer/").text
        add_footprint(project, box_in(task_at(project, 0, 0), 5, 5))
    ids, names = (
        np.array(project.footprints.order_by("pk").values_list("pk", flat=True)),
        project.recipe.class_names,
    )
    grades = np.ones(len(ids), int)
    enthrone(project, Assessment(ids, grades, np.eye(len(names))[grades], np.full(len(ids), np.nan)))

    whole = client.get(f"{API}totals/").json()["whole"]["figures"]
    assert list(whole) == [*figures, *(f"class_{name}" for name in names)]
    assert whole[f"class_{names[1]}"]["estimate"] == len(ids)
    assert ("Threshold" in client.get("/projects/storm/explorer/").text) == bool(figures)
    assert client.get("/projects/storm/explorer/0/0/0.json").json()["counts"] != []
    for path in ("/projects/storm/explorer/print/", "/projects/storm/explorer/zones/", f"{API}grades.gpkg"):
        assert client.get(path).status_code == 200


def test_ground_across_the_antimeridian_stays_together(scene):
    places = [(179.9995, 0), (-179.9995, 0), (-179.999, 0.001)]
    for footprint, place in zip(scene.project.footprints.order_by("pk"), itertools.cycle(places)):
        footprint.geometry = shapely.Point(place).buffer(5e-5).envelope
        footprint.save()
    totals = project_totals(scene.project, 100)
    west, _, east, _ = totals.survey.layout.extent
    assert (east - west < 200, len(totals.rows)) == (True, 3)
    assert len(sketch_of(totals).patches) == 3
