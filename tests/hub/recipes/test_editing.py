import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from hub.projects.models import Project
from hub.recipes.editing import Draft
from hub.recipes.library import sources
from hub.recipes.recipe import parse_recipe, shipped_sources
from tests.axe import serious_findings

ROOF = shipped_sources()["roof"]
TEXTS = st.text("aé木 \"'\\#=,[]<%\t", min_size=1).map(str.strip).filter(bool)


def posted(source, **changes):
    """What a browser sends for the form as it opens."""
    draft = Draft(source)
    parts = filter(None, [draft.words, draft.method, draft.number, *draft.classes, *draft.attributes])
    values = {field.html_name: field.value() for part in parts for field in part}
    return {name: str(v) for name, v in values.items() if v is not None and v is not False} | changes


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_form_changes_only_what_was_changed(language):
    with translation.override(language):
        for source in shipped_sources().values():
            assert Draft(source, posted(source)).source() == source
            edited = Draft(source, posted(source, **{"words-title": "Mine"})).source()
            assert parse_recipe(edited) == parse_recipe(source).model_copy(update={"title": "Mine"})


@settings(max_examples=30)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3))
def test_whatever_is_typed_comes_back(title, lines):
    typed = {"words-title": title, "words-instructions": "\r\n".join(lines)}
    recipe = parse_recipe(Draft(ROOF, posted(ROOF, **typed)).source())
    assert (recipe.title, recipe.instructions) == (title, "\n".join(lines))


def test_an_organiser_copies_a_recipe_and_puts_a_mistake_right(open_page, organiser):
    page = open_page(organiser, "/recipes/")
    page.get_by_role("listitem").filter(has_text="Roof material").get_by_role("link", name="Copy").click()
    page.get_by_label("Title").first.fill("Roofs <in> Banepa")
    page.get_by_role("group", name="Class 4").get_by_label("Remove").check()
    page.get_by_text("Add a class").first.click()
    added = page.get_by_role("group", name="Class 6")
    added.get_by_label("Title").fill("Solar panels")
    added.get_by_label("Order").fill("0")
    added.get_by_label("Other spellings").fill('pv, "panels, solar", Metal')
    page.get_by_role("button", name="Save the recipe").click()
    expect(page.get_by_role("alert")).to_contain_text("metal stands for two classes")
    assert serious_findings(page) == []
    added.get_by_label("Other spellings").fill('pv, "panels, solar"')
    page.get_by_role("button", name="Save the recipe").click()
    expect(page.get_by_role("status")).to_contain_text("saved")

    recipe = parse_recipe(sources()["roof-2"])
    assert recipe.class_names == ["solar-panels", "concrete", "tin", "tiles", "other"]
    assert recipe.classes[0].aliases == ("pv", "panels, solar")
    page.goto("/new-project/")
    expect(page.get_by_role("radio", name="Roofs <in> Banepa")).to_be_visible()


def test_a_project_keeps_its_copy_of_a_saved_recipe(organiser, api, tmp_path):
    call = api(organiser)
    assert call.put("/api/recipes/mine/", {"source": ROOF}).status_code == 200
    assert call.post("/api/projects/", {"name": "One", "recipe": "mine"}).status_code == 201
    call.put("/api/recipes/mine/", {"source": ROOF.replace("Roof material", "Changed")})
    assert call.get("/api/recipes/").json()[-1]["title"] == "Changed"
    assert call.delete("/api/recipes/mine/").status_code == 204
    assert Project.objects.get().recipe.title == "Roof material"

    (tmp_path / "disk.toml").write_text(ROOF)
    refused = [
        call.post("/api/projects/", {"name": "Two", "recipe": str(tmp_path / "disk.toml")}),
        call.put("/api/recipes/mine/", {"source": "title = 1"}),
        call.put("/api/recipes/roof/", {"source": ROOF}),
        call.delete("/api/recipes/roof/"),
    ]
    assert [each.status_code for each in refused] == [400, 400, 409, 409]
    assert sources() == shipped_sources()


def test_a_file_goes_up_and_comes_down_with_its_comments(client, organiser):
    def upload(data):
        return client.post("/recipes/", {"file": SimpleUploadedFile("Our Roofs.toml", data)})

    client.force_login(organiser)
    source = f"# Agreed with the engineers\n{ROOF}"
    opened = upload(source.replace("\n", "\r\n").encode("utf-8-sig")).context
    form = posted(source, start=opened["draft"].start, name=opened["naming"]["name"].value())
    assert client.post("/new-recipe/", form).url == "/recipes/"
    assert client.get("/recipes/our-roofs.toml").text == source
    assert "named our-roofs already" in client.post("/new-recipe/", form).text
    assert "Saving replaces our-roofs" in upload(ROOF.encode()).text
    assert "not UTF-8" in upload(ROOF.encode("utf-16")).text
    assert "100 kB at most" in upload(b"#" * 200_000).text

    wrong = client.post("/recipes/our-roofs/", form | {"method-coarsest_metres": "0"}).context["draft"]
    assert list(wrong.method.errors) == ["coarsest_metres"]
