import io

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.geo.geojson import geometry_json
from hub.progress import silent
from hub.recipes.recipe import parse_recipe, recipe_source
from hub.recipes.spellings import near_miss
from labeling.tasks.answers import Drawn
from labeling.tasks.seeding import seed_labels
from tests.play import box_in, finish, geojson_file, run_jobs, small_project, task_at

TAGS = ["concrete", " Concrete", "metal", "concerte", "Mix", None]
ROOF = parse_recipe(recipe_source("roof"))


@pytest.fixture
def project(db, town, tmp_path):
    """Each of two tasks has a building with each tag."""
    project = small_project("roofs", town, "roof")
    shapes = [box_in(task_at(project, x, 0), 2 + 10 * n, 10) for x in (0, 1) for n in range(len(TAGS))]
    rows = [{"ROOF_MATER": tag, "osm_id": 1} for tag in TAGS * 2]
    import_footprints(project, geojson_file(tmp_path / "osm.geojson", shapes, rows), silent)
    return project


def grades(project):
    found = dict(project.labels.values_list("footprint", "class_name"))
    return [found.get(each.pk) for each in project.footprints.order_by("pk")]


def labels(*arguments):
    call_command("labels", *map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


def test_the_command_guesses_nothing_and_follows_the_last_map(project, tmp_path):
    assert "skipped (try --map concerte=concrete)" in labels("seed", "roofs", "--dry-run")
    assert not project.labels.exists()
    exact = ["concrete", "concrete", "tin", None, None, None]
    labels(
        "seed", "roofs", "--within", geojson_file(tmp_path / "in.geojson", [task_at(project, 0, 0).geometry])
    )
    assert grades(project) == exact + [None] * 6
    for _ in range(2):
        report = labels("seed", "roofs", "--map", "CONCERTE=Concrete", "metal=", "tinn=tin")
        assert grades(project) == ["concrete", "concrete", None, "concrete", None, None] * 2
    assert "Nothing is spelt 'tinn'." in report
    assert set(project.labels.values_list("origin", "licence")) == {("imported", "ODbL-1.0")}
    assert all(each.columns == each.attributes == {} for each in project.footprints.all())
    with pytest.raises(HubError, match="no class slab"):
        seed_labels(project, {"Mix": "slab"})


def test_tags_never_replace_other_grades(project, mapper, validator, tmp_path):
    first, second = task_at(project, 0, 0), task_at(project, 1, 0)
    footprints = list(project.footprints.order_by("pk"))
    finish(first, mapper, validator, [Drawn(e.geometry, "thatch", footprint=e.pk) for e in footprints[:6]])
    surveyed = [footprints[at].geometry for at in (6, 10, 11)]
    survey = geojson_file(tmp_path / "survey.geojson", surveyed, [{"roof:material": "ceramic"}] * 3)
    area = geojson_file(tmp_path / "in.geojson", [second.geometry])
    labels("import", "roofs", survey, "--complete-in", area, "--map", "ceramic=tiles")
    seed_labels(project, {})
    assert grades(project) == ["thatch"] * 6 + ["tiles", "concrete", "tin", None, "tiles", "tiles"]


def test_the_page_and_the_api_propose_and_store(project, organiser, api, client):
    listed = api(organiser).get("/api/projects/roofs/seed/").json()
    assert [tuple(each.values()) for each in listed] == [
        ("concrete", 4, "concrete", "exact"),
        ("Mix", 2, None, "none"),
        ("concerte", 2, "concrete", "near"),
        ("metal", 2, "tin", "exact"),
    ]
    asked = {"map": {"Mix": "other"}, "within": geometry_json(task_at(project, 1, 0).geometry)}
    assert api(organiser).post("/api/projects/roofs/seed/", asked).status_code == 202
    run_jobs()
    assert grades(project) == [None] * 6 + ["concrete", "concrete", "tin", None, "other", None]

    client.force_login(organiser)
    form = client.get("/projects/roofs/seed/").context["form"]
    client.post("/projects/roofs/seed/", {each.name: each.initial for each in form} | {"as-metal": ""})
    run_jobs()
    assert grades(project) == ["concrete", "concrete", None, "concrete", "other", None] * 2


@pytest.mark.parametrize(
    ("recipe", "text"),
    [
        ("roof-shape", "Mix"),
        ("roof", "concrete;tin"),
        ("floors", "4.5"),
        ("damage", "damaged"),
        ("damage", "manor damage"),
    ],
)
def test_what_is_ambiguous_gets_no_proposal(recipe, text):
    assert near_miss(parse_recipe(recipe_source(recipe)), text) is None


@given(st.sampled_from(["concrete", "thatch", "tiles"]), st.integers(0, 3))
def test_two_swapped_letters_are_a_near_miss(name, at):
    assert near_miss(ROOF, name[:at] + name[at + 1] + name[at] + name[at + 2 :]) == name
