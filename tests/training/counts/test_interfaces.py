"""The page, the API and the command give the same count."""

import io
import json

import pytest
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from hub.geo.geojson import geometry_json
from tests.play import geojson_file, owned_by, run_jobs, task_at

PAGE, API = "/projects/town/counts/", "/api/projects/town/counts/"


def command(*arguments):
    out = io.StringIO()
    call_command("count", "town", *arguments, stdout=out)
    return out.getvalue()


def test_one_question_three_ways(counted, roofs, mapper, api, client, tmp_path):
    task = task_at(counted, 0, 1)
    area = geojson_file(tmp_path / "area.geojson", [task.geometry])
    points = geojson_file(tmp_path / "points.geojson", list(shapely.point_on_surface(roofs)))

    def files():
        paths = {"area_file": area, "points_file": points}
        return {field: SimpleUploadedFile(path.name, path.read_bytes()) for field, path in paths.items()}

    answer = api(mapper).post(API, files(), format="multipart").json()
    assert answer["check"]["points"] == len(owned_by(task, roofs))
    assert "95% interval" in answer["quote"]
    assert json.loads(command("--in", area, "--points", points, "--json")) == answer
    assert api(mapper).post(API, {"area": geometry_json(task.geometry)}).json()["total"] == answer["total"]
    client.force_login(mapper)
    assert answer["quote"] in client.post(PAGE, files()).text
    assert api(mapper).get(API).json()["quote"] in client.get(PAGE).text


def test_the_command_runs_the_model_itself(project, blind, label, finds, add_model):
    assert "There is no model yet" in command()
    label(blind)
    add_model()
    assert "model 1's count, corrected by 6 blocks" in command()


def test_an_organiser_asks_for_the_count(project, finds, add_model, organiser, client, api):
    assert api(organiser).post(f"{API}refresh/").status_code == 409
    add_model()
    client.force_login(organiser)
    assert "Count with model 1" in client.get(PAGE).text
    assert "The model is counting" in client.post(f"{PAGE}refresh/", follow=True).text
    run_jobs()
    assert f"An unchecked model puts the total at {len(finds)}." in client.get(PAGE).text


@pytest.mark.parametrize("field", ["area_file", "points_file"])
def test_a_bad_file_is_refused_and_its_name_stays_text(project, mapper, client, api, field):
    def upload():
        return {field: SimpleUploadedFile("<b>.geojson", b"\xff\x00 not a map")}

    reply = api(mapper).post(API, upload(), format="multipart")
    assert (reply.status_code, "in a format that is not read here" in reply.json()["detail"]) == (400, True)
    client.force_login(mapper)
    page = client.post(PAGE, upload()).text
    assert "in a format that is not read here" in page
    assert "<b>" not in page
