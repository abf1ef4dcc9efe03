"""An event in browsers, from the join code to the report."""

from playwright.sync_api import expect

from hub.geo.plane import to_plane
from hub.projects.lifecycle import change_project
from labeling.events.announcements import announce
from labeling.events.joining import join
from labeling.tasks.models import Lease
from tests.axe import serious_findings
from tests.hubs import wait_for
from tests.labeling.editor.screen import PHONE, MapScreen
from tests.labeling.events.steps import boxes, prove, unhurried
from tests.play import judge, map_task

LIVE = {"timeout": 15_000}


def test_from_the_join_code_to_the_report(open_page, event, project, organiser, validator):
    change_project(project, is_open=False)
    wall = open_page(organiser, f"/events/{event.pk}/projector/")
    expect(wall.get_by_role("img", name="QR code for http://hub.test")).to_be_visible()

    phone = open_page(None, "/join/", **PHONE)
    phone.get_by_label("Join code").fill(wall.locator(".code").inner_text().lower())
    phone.get_by_role("button", name="Continue").tap()
    phone.get_by_label("Nickname").fill("newcomer")
    phone.get_by_label("Team").fill("<b>Blue")
    phone.get_by_role("button", name="Join and start mapping").tap()
    phone.get_by_role("link", name="Skip the practice").tap()
    phone.wait_for_url("**/projects/town/map/")
    editor = MapScreen(phone, None)
    editor.task = Lease.objects.get(is_ahead=False).task
    editor.button("Rectangle").tap()
    editor.tap((20, 20), (35, 20), (28, 35))
    assert len(editor.submit()) == 1

    review = MapScreen(open_page(validator, "/projects/town/review/"), editor.task)
    review.shows("Mapped by newcomer")
    review.press("Accept")
    review.shows("Nothing to review")

    console = open_page(organiser, f"/events/{event.pk}/")
    console.get_by_label("Tell the room").fill("Tea is <i>ready</i>")
    console.get_by_role("button", name="Announce").click()
    expect(wall.get_by_text("Tea is <i>ready</i>")).to_be_visible(**LIVE)
    expect(wall.get_by_role("region", name="Progress")).to_contain_text("1 of 10 objects mapped")
    expect(wall.get_by_role("row", name="1 <b>Blue 9")).to_be_visible()
    expect(wall.get_by_role("row", name="newcomer 9")).to_be_visible()

    console.get_by_role("link", name="Report").click()
    expect(console.get_by_role("row", name="newcomer · <b>Blue 1 1 0 9")).to_be_visible()
    with console.expect_download() as download:
        console.get_by_role("link", name="Download CSV").click()
    assert '"newcomer","<b>Blue",9,1,1,0' in download.value.path().read_text("utf-8-sig")


def test_the_pages_are_accessible_and_fit_a_phone(open_page, event, tasks, mapper, validator, organiser):
    join(event, mapper, "Blue")
    sent = map_task(tasks[0], mapper, boxes(tasks[0], 3))
    unhurried(judge(tasks[0], validator, "accept"))
    map_task(tasks[1], mapper)
    prove(sent, True, times=12)
    announce(event, "Tea")
    own = [f"/events/{event.pk}/{page}" for page in ("", "edit/", "roles/", "projector/", "report/")]
    pages = {None: ["/join/WRONG/", f"/join/{event.code}/"], mapper: ["/"], organiser: ["/events/", *own]}
    found = []
    for user, addresses in pages.items():
        page = open_page(user, "/healthz", locale="fr")
        for address in addresses:
            page.goto(address)
            for width in (1280, 360):
                page.set_viewport_size({"width": width, "height": 720})
                found += [f"{address} at {width}: {each}" for each in serious_findings(page)]
                if page.evaluate("document.documentElement.scrollWidth") > width:
                    found.append(f"{address} is wider than {width}")
    assert found == []


def test_the_map_fills_the_wall_again_in_full_screen(open_page, event, project, organiser):
    wall = open_page(organiser, f"/events/{event.pk}/projector/")
    _, south, _, north = to_plane(project.area).bounds

    def share_filled():
        _, bottom, _, top = map(float, wall.locator("[data-extent]").get_attribute("data-extent").split(","))
        return (north - south) / (top - bottom)

    wait_for(lambda: 0.6 < share_filled() < 1, 10)
    before = share_filled()
    wall.set_viewport_size({"width": 2560, "height": 1600})
    wait_for(lambda: share_filled() != before, 10)
    assert wait_for(lambda: 0.6 < share_filled() < 1, 10)
