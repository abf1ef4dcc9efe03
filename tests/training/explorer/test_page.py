import io

import numpy as np
import shapely
from PIL import Image
from playwright.sync_api import expect

from hub.geo.plane import WORLD, tile_bounds, to_plane
from hub.imagery.importing import import_imagery
from hub.progress import silent
from tests.axe import serious_findings
from training.explorer import tiles
from training.explorer.survey import survey_of


def test_tiles_hold_every_footprint_at_every_zoom(scene):
    scene.project.footprints.filter(pk=scene.project.footprints.earliest("pk").pk).update(
        geometry=shapely.MultiPolygon(
            [scene.shapes[0] - scene.shapes[0].centroid.buffer(1e-5), scene.shapes[1]]
        )
    )
    scene.assess(np.where(scene.is_destroyed, 0.8, 0.1))
    survey = survey_of(scene.project)
    shapes = to_plane(list(scene.project.footprints.values_list("geometry", flat=True)))
    closest = tiles.outline_zoom(survey.layout)
    for zoom in (0, closest - 3, closest - 1, closest + 1):
        places = ((survey.layout.places * (1, -1) / WORLD + 0.5) * 2**zoom).astype(int)
        found = {(x, y): tiles.tile(survey, zoom, x, y, 80) for x, y in np.unique(places, axis=0).tolist()}
        assert tiles.tile(survey, zoom, *places[0], 80, "people")["shades"] == []
        if zoom < closest:
            assert sum(sum(tile["counts"]) for tile in found.values()) == 48
            continue
        for (x, y), tile in found.items():
            west, _, east, north = tile_bounds(zoom, x, y)
            unit = (east - west) / tiles.UNITS
            corners = np.reshape(tile["steps"], (-1, 2)).cumsum(axis=0) * (unit, -unit) + (west, north)
            assert (sum(tile["corners"]), sum(tile["rings"])) == (len(corners), len(tile["corners"]))
            edges = shapely.union_all(shapely.boundary(shapes))
            assert shapely.distance(shapely.points(corners), edges).max() < 1.5 * unit


def test_an_analyst_gets_from_the_project_to_each_districts_damage(
    open_page, scene, organiser, town, tmp_path
):
    import_imagery(scene.project, [town / "image.tif"], silent, role="before")
    scene.grade("vtr")
    scene.assess(np.where(scene.is_destroyed, 0.8, 0.1))
    page = open_page(organiser, "/projects/storm/")
    page.get_by_role("link", name="Explore results").click()
    expect(page.get_by_text("with a 95% interval of")).to_be_visible()
    viewport = page.locator("[data-drawn]")

    def spot(index, east=0):
        west, _, right, north = map(float, viewport.get_attribute("data-drawn").split(","))
        middle, scale = (
            to_plane(scene.shapes[index]).centroid,
            viewport.bounding_box()["width"] / (right - west),
        )
        return {"x": (middle.x - west) * scale + east, "y": (north - middle.y) * scale}

    def is_red(index):
        picture = Image.open(io.BytesIO(viewport.screenshot())).convert("RGB")
        red, green, _ = picture.getpixel(tuple(map(round, spot(index, east=-5).values())))
        return red > 2 * green

    viewport.click(position=spot(48))
    expect(page.locator("#chosen")).to_contain_text("DestroyedGraded by Model 1")
    expect(page.locator("#chosen")).to_contain_text("Major damage + Destroyed80%")
    page.locator("#explorer-map").press("Enter")
    expect(page.locator("#chosen")).to_contain_text("Graded by people")

    expect(page.locator("#precision")).to_have_text("100% (28/28)")
    page.get_by_label("Threshold", exact=True).fill("10")
    expect(page.locator("#precision")).to_have_text("25% (28/112)")
    assert is_red(1)
    page.get_by_label("Grades to show").select_option("Imagery alone")
    assert not is_red(1)
    page.get_by_label("Swipe between").fill("20")
    expect(page.locator(".imagery-before")).to_have_css("clip-path", "inset(0px 80% 0px 0px)")
    with page.expect_download() as download:
        page.get_by_role("link", name="Footprints as CSV").click()
    assert "threshold=10" in download.value.url

    (tmp_path / "bad.geojson").write_text("nonsense")
    for path, shown in [
        (tmp_path / "bad.geojson", "bad.geojson is in a format that is not read"),
        (scene.districts(), "In no district"),
    ]:
        page.get_by_label("Districts", exact=True).set_input_files(path)
        page.get_by_role("button", name="Upload districts").click()
        expect(page.get_by_text(shown)).to_be_visible()
    expect(page.get_by_role("row", name="Île <b>")).to_contain_text(" to ")
    page.set_viewport_size({"width": 360, "height": 700})
    assert (serious_findings(page), page.evaluate("document.documentElement.scrollWidth")) == ([], 360)

    page.get_by_role("link", name="Printable page").click()
    expect(page.get_by_role("img", name="Totals for the districts")).to_contain_text("West")
    expect(page.get_by_text("© OpenStreetMap contributors")).to_be_visible()
    assert serious_findings(page) == []
