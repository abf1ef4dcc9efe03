import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import HubError
from hub.licences import spdx
from hub.recipes.recipe import parse_recipe, recipe_source, shipped_sources

BUILDINGS = shipped_sources()["buildings"]


def test_classes_are_found_as_people_type_them():
    shelters = parse_recipe(recipe_source("shelters"))
    assert [shelters.class_named(text) for text in (None, " ", "FACILITY ", "tent")] == [
        "shelter",
        "shelter",
        "facility",
        None,
    ]


def test_a_recipe_saved_on_windows(tmp_path):
    (tmp_path / "mine.toml").write_bytes(BUILDINGS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert parse_recipe(recipe_source(str(tmp_path / "mine.toml"))) == parse_recipe(BUILDINGS)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("= 75", "= ", "not valid TOML.*line 10"),
        ("= 75", "= 1", "task_metres"),
        ("#ffd84d", "red", "classes.0.colour"),
        ('"outline"', '"grade"', "recipe, the learner of the shape grade is object"),
    ],
)
def test_a_bad_recipe_names_its_fault(old, new, cause):
    with pytest.raises(HubError, match=cause):
        parse_recipe(BUILDINGS.replace(old, new))


@given(st.integers(0, len(BUILDINGS)), st.integers(0, 20), st.text(max_size=5))
def test_any_damage_gives_a_recipe_or_a_clear_error(start, length, text):
    with contextlib.suppress(HubError):
        assert parse_recipe(BUILDINGS[:start] + text + BUILDINGS[start + length :]).classes


def test_licences_as_people_type_them():
    assert [spdx(text) for text in ("CC BY-SA 4.0", "odbl-1.0", " ")] == ["CC-BY-SA-4.0", "ODbL-1.0", ""]
    with pytest.raises(HubError, match="not an SPDX"):
        spdx("free for all")
