from playwright.sync_api import expect

from hub.accounts.links import create_link
from hub.jobs.queue import enqueue
from hub.projects.lifecycle import change_project
from hub.projects.models import Project
from tests.play import box_in, judge, map_task, osm_file, run_jobs, task_at
from training import jobs

PASSWORD = "tin roofs at dawn"
MARKUP = "<img src=x onerror=boom()>"


def sign_up(page, name, button):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def test_from_a_first_start_to_a_volunteers_first_task(open_page, town, roofs, tmp_path):
    page = open_page(None, create_link(None))
    sign_up(page, "founder", "Create the organiser")
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill("Ward 7")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Imagery", exact=True).set_input_files(town / "image.tif")
    page.get_by_label("Licence").fill("Ours, I think")
    page.get_by_role("button", name="Upload and continue").click()
    expect(page.locator(".errorlist")).to_be_visible()
    page.get_by_label("Licence").fill("CC-BY-4.0")
    page.get_by_role("button", name="Upload and continue").click()
    expect(page.get_by_text("Preparing the imagery")).to_be_visible()
    run_jobs()

    page.get_by_label("Or upload the area").set_input_files(town / "train.geojson")
    expect(page.locator("#area-summary dd").first).to_have_text("12")
    page.get_by_label("Buildings that are already mapped").set_input_files(
        osm_file(tmp_path / "a.osm.pbf", roofs)
    )
    page.get_by_role("button", name="Make the tasks").click()
    expect(page.get_by_text("Made 12 tasks")).to_be_visible()
    run_jobs()
    expect(page.get_by_text(f"Added {len(roofs)} footprints")).to_be_visible(timeout=20_000)

    volunteer = open_page(None, "/projects/ward-7/")
    volunteer.get_by_role("link", name="Create an account").click()
    sign_up(volunteer, "newcomer", "Sign up")
    expect(volunteer.get_by_text("may not be open to volunteers yet")).to_be_visible()
    page.get_by_role("button", name="Open to volunteers").click()
    expect(page.get_by_text("Volunteers can now sign up")).to_be_visible()
    volunteer.reload()
    volunteer.get_by_role("link", name="Start mapping").click()
    volunteer.get_by_role("link", name="Skip the practice").click()
    expect(volunteer.get_by_role("button", name="Give back")).to_be_visible()
    expect(volunteer.get_by_role("button", name="Keep all")).to_be_visible()
    assert (
        Project.objects.get()
        .tasks.filter(leases__holder__username="newcomer", leases__is_ahead=False)
        .count()
        == 1
    )


def test_every_page_fits_a_phone_and_keeps_text_as_text(open_page, project, organiser, mapper, validator):
    change_project(project, name=MARKUP + "W" * 70, description=MARKUP + "W" * 200)
    project.layers.update(credit=MARKUP)
    task = task_at(project, 0, 0)
    map_task(task, mapper, [box_in(task, 5, 5)])
    judge(task, validator, "return", comment=MARKUP + "W" * 200)
    job = enqueue(jobs.train, project)
    under = [
        f"/projects/town/{page}" for page in ("", "manage/", "jobs/", f"tasks/{task.pk}/", "map/", "review/")
    ]
    visits = {
        organiser: [
            "/",
            "/new-project/",
            "/people/",
            "/account/",
            job.get_absolute_url(),
            "/missing/",
            *under,
        ],
        mapper: ["/projects/town/", "/people/"],
        None: ["/sign-in/", "/sign-up/"],
    }
    for user, paths in visits.items():
        page = open_page(user, "/", viewport={"width": 390, "height": 760})
        for path in paths:
            page.goto(path, wait_until="networkidle")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
            assert page.locator("img[src=x]").count() == 0, path
