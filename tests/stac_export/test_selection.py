"""The fields extension's rules, as its specification lists them."""

import pytest
from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from stac_export.serving.queries import SearchSerializer, from_query_string

ITEM = {
    "id": 1,
    "geometry": {"type": 1},
    "stac_extensions": [1],
    "properties": {"datetime": 1, "gsd": 1, "a:b": {"c": 1, "d": 1}},
}


def leaves(document, prefix=""):
    for name, value in document.items():
        yield from leaves(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name]


def posted(fields):
    parsed = SearchSerializer(data={"fields": fields})
    parsed.is_valid(raise_exception=True)
    return set(leaves(parsed.validated_data["fields"].apply(ITEM)))


def got(text):
    return set(leaves(from_query_string(SearchSerializer, QueryDict(f"fields={text}"))["fields"].apply(ITEM)))


ALL, DEFAULT = set(leaves(ITEM)), {"id", "geometry.type", "properties.datetime"}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, DEFAULT),
        ({"include": None, "exclude": []}, DEFAULT),
        ({"exclude": ["geometry"]}, ALL - {"geometry.type"}),
        ({"include": None, "exclude": ["geometry"]}, DEFAULT - {"geometry.type"}),
        ({"include": [], "exclude": ["properties"]}, DEFAULT - {"properties.datetime"}),
        ({"include": ["gsd", "absent", "geometry.type.deeper"]}, {"id", "properties.gsd"}),
        ({"include": ["id"], "exclude": ["id"]}, {"id"}),
    ],
)
def test_a_body_picks_fields(fields, expected):
    assert posted(fields) == expected


def test_a_query_string_starts_from_the_default_set():
    assert (got(""), got("-id")) == (DEFAULT, DEFAULT - {"id"})


paths = st.lists(st.sampled_from(sorted({*ALL, "geometry", "properties", "properties.a:b"})), max_size=4)


@given(paths.filter(bool), paths)
def test_the_most_specific_path_decides(include, exclude):
    def depth(leaf, names):
        return max((len(name) for name in names if f"{leaf}.".startswith(f"{name}.")), default=0)

    expected = {leaf for leaf in ALL if depth(leaf, include) >= max(1, depth(leaf, exclude))}
    expected |= {"id"} - set(exclude)
    assert posted({"include": include, "exclude": exclude}) == expected
    assert got(",".join([*(f"+{name}" for name in include), *(f"-{name}" for name in exclude)])) == expected
