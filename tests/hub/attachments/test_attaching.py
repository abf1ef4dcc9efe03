"""The command, the API and the page, and what an attachment's licence asks of a model."""

import numpy as np
import pytest
from django.core.management import call_command
from django.utils import timezone
from playwright.sync_api import expect
from rasterio.transform import from_origin

from hub.attachments.attaching import attach
from hub.attachments.credit import attached_terms
from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.jobs.models import Job
from hub.progress import silent
from tests.axe import serious_findings
from tests.hub.attachments.files import beside, columns, hurdat, photo_file, raster_file, written
from tests.play import run_jobs
from training.borrowing import lineage


@pytest.fixture
def survey(tmp_path):
    return written(tmp_path / "Survey 2021.csv", "ref,age\n8,30\n")


def test_the_command_and_what_models_owe(street, survey, capsys, monkeypatch):
    call_command("attach", "street", "--table", survey, "--license", "cc-by-nc-4.0", "--credit", "The census")
    call_command("attach", "street")
    assert (
        "survey_2021 (table, CC-BY-NC-4.0, The census)\n  survey_2021 is attached to 1 of 3"
        in capsys.readouterr().out
    )
    assert "CC-BY-NC-4.0" in lineage(street)["licences"]
    assert lineage(street)["credits"] == ["The census (CC-BY-NC-4.0)"]

    with monkeypatch.context() as patch:
        patch.setattr("hub.attachments.attaching.refill", lambda *args, **options: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            attach(street, "table", written(survey, "ref,floors\n9,2\n"), silent)
    assert columns(street) == [{}, {"age": 30}, {}]

    trained_at = timezone.now()
    call_command("attach", "street", "--remove", "Survey 2021")
    assert columns(street) == [{}] * 3
    assert attached_terms(street, trained_at)["licences"] == ["CC-BY-NC-4.0"]
    assert attached_terms(street, timezone.now())["licences"] == []
    for arguments, cause in [
        (["--remove", "x"], "Nothing is attached"),
        (["--raster", survey, "--key", "a"], "Only a"),
    ]:
        with pytest.raises(HubError, match=cause):
            call_command("attach", "street", *arguments)


def test_files_may_come_before_the_footprints(street, survey, tmp_path):
    lon, lat = beside(street, 1)
    fixes = [(20180901, hour, lon + 1, lat + hour - 3, 100, 950) for hour in (0, 6)]
    grid = from_origin(lon - 0.01, lat + 0.01, 0.001, 0.001)
    flat = raster_file(tmp_path / "flat.tif", np.ones((1, 20, 20)), "EPSG:4326", grid)
    street.footprints.all().delete()
    attach(street, "track", written(tmp_path / "track.txt", hurdat(("AL012018", "ANA", fixes))), silent)
    attach(street, "raster", flat, silent)
    attach(street, "elevation", flat, silent)
    attach(street, "table", survey, silent, key="ref")
    attach(street, "table", written(tmp_path / "wells.csv", f"lon,lat\n{lon},{lat}\n"), silent)
    attach(street, "photos", photo_file(tmp_path / "front.jpg", "red", (lon, lat), heading=0), silent)
    report = import_footprints(street, tmp_path / "houses.geojson", silent)
    assert [each.matched for each in street.attachments.all()] == [3, 3, 3, 1, 1, 1]
    assert "storm is attached to 3 of 3 buildings." in report


def test_the_api(street, project, survey, api, organiser):
    client, address = api(organiser), "/api/projects/street/attachments/"

    def post(address, **fields):
        with survey.open("rb") as file:
            return client.post(address, {"kind": "table", "file": file, **fields}, format="multipart")

    assert post("/api/projects/town/attachments/").status_code == 409
    assert post(address, licence="mine").status_code == 400
    assert post(address, name="Âge/../x").status_code == 202
    run_jobs()
    (listed,) = client.get(address).json()
    assert (listed["name"], listed["columns"], listed["matched"]) == ("âge_x", ["age"], 1)
    assert post(address, name="âge_x", kind="raster").status_code == 409
    assert [client.delete(f"{address}âge_x/").status_code for _ in range(2)] == [204, 404]


def test_the_page(open_page, street, organiser, survey):
    page = open_page(organiser, "/projects/street/manage/")
    page.get_by_role("link", name="Attach a table").click()
    assert serious_findings(page) == []
    page.get_by_label("File").set_input_files(written(survey, "house,<b>age</b>\n8,30\n"))
    page.get_by_label("Key").fill("house=ref")
    page.get_by_role("button", name="Attach").click()
    expect(page.get_by_role("heading", name="Attach a file")).to_be_visible()
    run_jobs()
    assert Job.objects.get(kind="attachment").state == "done"
    page.goto("/projects/street/manage/")
    expect(page.locator("#attachments")).to_contain_text("Columns: <b>age</b>.")
    page.get_by_role("button", name="Remove survey_2021").click()
    expect(page.get_by_text("survey_2021 is removed.")).to_be_visible()
    assert columns(street) == [{}] * 3
