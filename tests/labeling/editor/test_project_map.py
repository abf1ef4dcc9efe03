from playwright.sync_api import expect

from tests.labeling.editor.screen import MapScreen
from tests.play import box_in, finish


def test_the_map_shows_labels_and_leads_to_a_tasks_history(open_page, mapper, validator, project, task):
    finish(task, mapper, validator, [box_in(task, 10, 30)])
    page = open_page(mapper, "/")
    with page.expect_response("**/labels/?bbox=*") as labels:
        page.goto(project.get_absolute_url())
    assert len(labels.value.json()["features"]) == 1
    expect(page.get_by_role("list", name="Task states")).to_contain_text("Awaiting review")

    MapScreen(page, task).click((40, 40))

    expect(page.get_by_role("heading", name="History")).to_be_visible()
    assert page.url.endswith(f"/tasks/{task.pk}/")
    expect(page.locator("#task-map canvas").first).to_be_visible()
