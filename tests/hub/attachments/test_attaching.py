"""The command, the API and the page, and what an attachment's licence asks of a model."""

import pytest
from django.core.management import call_command
from django.utils import timezone
from playwright.sync_api import expect

from hub.attachments.attaching import attach
from hub.attachments.credit import attached_terms
from hub.errors import HubError
from hub.jobs.models import Job
from hub.progress import silent
from tests.axe import serious_findings
from tests.hub.attachments.files import columns, written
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
