from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from hub.projects.models import Project
from hub.site.preparing import prepare
from labeling.events.models import Event
from tests.play import run_jobs


def test_an_organiser_starts_from_a_table_and_grades_it(open_page, organiser, survey):
    page = open_page(organiser, "/new-project/")
    page.get_by_role("link", name="Start from a table").click()
    page.get_by_label("Name", exact=True).fill("Survey")
    page.get_by_label("Table", exact=True).set_input_files(survey)
    page.get_by_role("button", name="Upload and continue").click()
    expect(page.get_by_label("Answer column")).to_have_value("damage_grade")
    page.get_by_label("Group column").select_option("owner")
    page.get_by_role("button", name="Make the tasks").click()
    expect(page.get_by_text("Storing the rows")).to_be_visible()
    run_jobs()
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("too few different values")

    page.get_by_label("Group column").select_option("village")
    page.get_by_role("button", name="Make the tasks").click()
    expect(page.get_by_text("Storing the rows")).to_be_visible()
    run_jobs()
    page.reload()
    expect(page.get_by_role("row", name="Train 16 160")).to_be_visible()

    page.get_by_role("link", name="Start mapping").click()
    expect(page.get_by_role("region", name="Photos and data")).to_contain_text("age")
    assert Project.objects.get().tasks.filter(leases__isnull=False).exists()


def test_every_page_works_without_imagery(client, project, organiser):
    now, task = timezone.now(), project.tasks.filter(state="accepted").first()
    event = Event.objects.create(name="Day", goal=5, starts_at=now, ends_at=now + timedelta(hours=1))
    event.projects.add(project)
    client.force_login(organiser)
    own = ["", "manage/", "quality/", "my-work/", "model/", "jobs/", "map/", "review/", f"tasks/{task.pk}/"]
    of_event = [f"{event.get_absolute_url()}{part}" for part in ("", "projector/", "report/")]
    api = [f"/api/projects/survey/{part}" for part in ("", "tasks/", "labels/", "status/", "quality/")]
    for path in ["/", "/my-work/", *(f"/projects/survey/{part}" for part in own), *of_event, *api]:
        reply = client.get(path)
        assert (path, reply.status_code) == (path, 200)
        assert b'id="task-map"' not in reply.getvalue()
    for part in ("priority/", "offset/", "seed/"):
        assert client.get(f"/projects/survey/{part}").status_code == 409
    assert not [line for line in prepare([], True, lambda *said: None).problems if "survey" in line]
