from playwright.sync_api import expect

from hub.projects.models import Project
from tests.axe import serious_findings
from tests.play import new_project, run_jobs
from tests.stac_export.harvesting.catalogs import editing

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_organiser_adds_a_source_and_imports_from_it(open_page, organiser, folder, site):
    with editing(folder / "town_v1_labels/collection.json") as collection:
        collection |= {"title": MARKUP, "sci:citation": MARKUP, "trainathon:flags": [MARKUP]}
        collection["links"].append({"rel": "about", "type": "text/html", "href": "javascript:alert(1)"})
    page = open_page(organiser, "/releases/", viewport={"width": 390, "height": 800})
    page.get_by_role("link", name="Sources").click()
    for path, answer in [("nothing.json", "answered 404"), ("catalog/catalog.json", "Flagged by its source")]:
        page.get_by_label("Address").fill(f"{site.url}/{path}")
        page.get_by_role("button", name="Add source").click()
        expect(page.get_by_text(answer)).to_be_visible()
    assert page.get_by_role("link", name="See it at").get_attribute("href").startswith(site.url)
    assert (page.locator("main img").count(), serious_findings(page)) == (0, [])

    page.get_by_role("link", name=MARKUP).click()
    for slug, answer in [("town", "another project already has this name"), ("copy", "Waiting")]:
        page.get_by_label("Short name").fill(slug)
        page.get_by_role("button", name="Make the project").click()
        expect(page.get_by_text(answer)).to_be_visible()
    run_jobs()
    page.reload()
    expect(page.get_by_role("link", name="Open copy")).to_be_visible()
    assert (page.locator("main img").count(), serious_findings(page)) == (0, [])
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Import a dataset as a project").click()
    expect(page.get_by_text("Imported 2 labels").first).to_be_visible()

    page.goto("/sources/")
    for button, answer in [("Refresh", "is up to date"), ("Remove", "What was imported from it stays")]:
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(answer)).to_be_visible()
    assert Project.objects.get(slug="copy").labels.count() == 2


def test_the_api_does_the_same(api, organiser, folder, site, town):
    client, other = api(organiser), new_project("other", town / "image.tif")
    assert client.post("/api/sources/", {"location": str(folder)}).status_code == 400
    given = {"location": f"{site.url}/catalog/catalog.json?token=secret", "name": "bucket"}
    added = client.post("/api/sources/", given)
    assert (added.status_code, added.json()["is_public"], "secret" in added.text) == (201, False, False)
    assert client.post("/api/sources/", given | {"name": "twin"}).status_code == 409
    under = f"/api/datasets/{client.post('/api/sources/bucket/refresh/').json()['datasets'][0]['id']}"
    assert client.post(f"{under}/model/", {"name": "roofs"}).json()["detail"] == "town_v1 has no model."
    assert client.post(f"{under}/project/", {"slug": "copy", "recipe": "mine.toml"}).status_code == 400
    jobs = [
        client.post(f"{under}/project/", {"slug": "copy"}),
        client.post(f"{under}/labels/", {"project": "other", "train_on_test": True}),
    ]
    run_jobs()
    ended = [client.get(each["Location"]).json() for each in jobs]
    assert [(each["project"], each["state"]) for each in ended] == [(None, "done"), ("other", "done")]
    assert other.labels.count() == 2
    assert (client.delete("/api/sources/bucket/").status_code, client.get("/api/sources/").json()) == (
        204,
        [],
    )
