"""Searching, sorting and paging, against the plainest way to get the same answer."""

import random
from datetime import UTC, datetime, timedelta

import pytest
import shapely
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pystac_client import Client

from hub.cache import cache_dir
from hub.geo.geojson import geometry_json
from stac_export.models import Collection, Item, Release
from stac_export.serving import index
from stac_export.serving.queries import GeometryField
from stac_export.serving.search import search
from stac_export.serving.sorting import COLUMNS, Key
from tests.stac_export.releasing import local, publish

DAYS = [datetime(1969, 12, 30, tzinfo=UTC) + timedelta(days, microseconds=1) for days in range(4)]
SIDE = 24


def ring(centre):
    return shapely.Point(centre).buffer(15, 6) - shapely.Point(centre).buffer(4, 4)


coordinates = st.integers(-8, 4 * SIDE + 8).map(lambda number: number / 4)
points = st.tuples(coordinates, coordinates)
corners = st.lists(points, min_size=3, max_size=7, unique=True)
simple_shapes = st.one_of(
    corners.map(shapely.Polygon),
    corners.map(shapely.LineString),
    corners.map(shapely.MultiPoint),
    corners.map(lambda each: shapely.MultiPoint(each).envelope),
    points.map(shapely.Point),
    points.map(ring),
)
shapes = simple_shapes | st.lists(simple_shapes, min_size=2, max_size=2).map(shapely.GeometryCollection)
orders = st.lists(st.builds(Key, st.sampled_from(list(COLUMNS)), st.booleans()), max_size=4)


@pytest.fixture
def scattered(project, tmp_path):
    """Collections whose ids interleave, with tied times, and items of every shape. One is empty."""
    dice, items = random.Random(0), []
    for number, side in enumerate([SIDE, 5, 4, 0]):
        release = Release.objects.create(
            name=f"r{number}",
            project=project,
            version=number,
            is_public=True,
            folder=f"{tmp_path.name}/{number}",
            **dict.fromkeys(["tags", "summary", "notes"], ()),
            size=0,
            created_at=DAYS[number % 2],
        )
        collection = release.collections.create(
            name=f"c{7 * number % 4}", extent=shapely.box(0, 0, side, side + 1)
        )
        for x, y in [(x, y) for x in range(side) for y in range(side)]:
            box = shapely.box(x, y, x + 1, y + 1)
            shape = dice.choice([*[box] * 10, box.centroid, shapely.Polygon(box.exterior.coords[:3])])
            name = "".join(dice.choices("aB_-1", k=2)) + str(len(items))
            items.append(Item(collection=collection, name=name, geometry=shape, datetime=dice.choice(DAYS)))
    return Item.objects.bulk_create(items)


def plainly_sorted(items, keys):
    values = {
        "id": lambda item: item.name,
        "collection": lambda item: item.collection.name,
        "properties.datetime": lambda item: item.datetime,
        "properties.created": lambda item: item.collection.release.created_at,
    }
    for key in reversed([*keys, Key("id")]):
        items = sorted(items, key=values[key.field], reverse=key.descending)
    return [item.name for item in items]


def test_a_shape_finds_exactly_the_items_that_it_touches(scattered):
    collections = list(Collection.objects.select_related("release"))

    @settings(max_examples=150)
    @given(shapes)
    @example(shapely.GeometryCollection([ring((0.75, 5))] * 2))
    def check(drawn):
        shape = GeometryField().to_internal_value(shapely.to_geojson(drawn))
        touching = shapely.intersects(shape, [item.geometry for item in scattered])
        page = search(collections, limit=1000, intersects=shape)
        assert {item.name for item in page.items} == {
            item.name for item, touches in zip(scattered, touching, strict=True) if touches
        }

    check()


def test_pages_hold_every_match_once_and_in_order(scattered):
    collections = list(Collection.objects.select_related("release"))
    names = st.sampled_from([item.name for item in scattered]) | st.text(max_size=20)

    @settings(max_examples=80)
    @given(orders, st.integers(1, 12), st.lists(names, max_size=30), st.sampled_from(DAYS))
    def check(keys, limit, ids, start):
        ids = [name for name in ids if "\0" not in name]
        box = None if ids else shapely.box(1.5, 1.5, 4.5, 3.5)
        matches = [
            item
            for item in scattered
            if item.datetime >= start and (item.name in ids if ids else box.intersects(item.geometry))
        ]
        found, token = [], ""
        while token is not None:
            page = search(
                collections, limit=limit, ids=ids, bbox=box, datetime=(start, None), sortby=keys, token=token
            )
            assert page.matched == len(matches)
            assert len(page.items) == min(limit, len(matches) - len(found))
            assert page.items or not token
            found, token = found + [item.name for item in page.items], page.token
        assert found == plainly_sorted(matches, keys)

    check()


def test_an_index_is_read_back_or_made_again(scattered, django_assert_num_queries):
    collections = list(Collection.objects.select_related("release"))

    def after_a_restart():
        index._index.cache_clear()
        return search(collections, limit=50, intersects=shapely.LineString([(0, 0), (9, 7)]))

    first = after_a_restart()
    with django_assert_num_queries(1):
        assert after_a_restart() == first
    for number, path in enumerate(cache_dir("search").iterdir()):
        path.write_bytes(path.read_bytes()[: 300 * number])
    assert after_a_restart() == first


def test_a_release_that_appears_between_pages_moves_no_item(public, worked, anyone):
    query = {"sortby": "-collection,-id", "limit": 100}
    expected = anyone.get("/stac/search", query).json()["features"]
    page = anyone.get("/stac/search", query | {"limit": 4}).json()
    publish(worked)
    (following,) = [link["href"] for link in page["links"] if link["rel"] == "next"]
    rest = anyone.get(local(following.replace("limit=4", "limit=100"))).json()
    assert page["features"] + rest["features"] == expected


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_pystac_client_sorts_and_picks_fields(method, transactional_db, public, live_server):
    hub = Client.open(f"{live_server.url}/stac/")
    everything = list(hub.search().items_as_dicts())
    expected = sorted(everything, key=lambda item: (item["properties"]["datetime"], item["id"]), reverse=True)
    found = hub.search(
        method=method,
        limit=2,
        sortby=["-properties.datetime", "-id"],
        fields=["id", "assets", "-assets.mask"],
    )
    assert list(found.items_as_dicts()) == [
        {name: item[name] for name in ("type", "stac_version", "id", "collection")}
        | {"assets": {name: each for name, each in item["assets"].items() if name != "mask"}}
        for item in expected
    ]


def test_a_collections_items_are_sorted_and_trimmed_too(public, anyone):
    # A plus that is not escaped, as the extensions' own examples write it.
    path, found = "/stac/collections/town_v1_labels/items?limit=2&sortby=+datetime,-id&fields=+id,-type", []
    while path:
        page = anyone.get(path).json()
        found += page["features"]
        path = next((local(link["href"]) for link in page["links"] if link["rel"] == "next"), None)
    names = Item.objects.filter(collection__kind="labels").values_list("name", flat=True)
    assert [item["id"] for item in found] == sorted(names, reverse=True)
    assert set(found[-1]) == {"stac_version", "id", "collection"}


values = st.recursive(
    st.none()
    | st.integers()
    | st.sampled_from(["id", "-", "asc", "properties.", "..", ""])
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["field", "direction", "include", "exclude"]), inner)
    ),
)


def test_no_sort_fields_or_token_is_a_server_error(public, anyone):
    everywhere = {"intersects": geometry_json(shapely.Point(0, 0).buffer(80))}

    @given(st.dictionaries(st.sampled_from(["sortby", "fields", "token"]), values))
    def check(query):
        assert anyone.post("/stac/search", everywhere | query).status_code in (200, 400)
        assert anyone.get("/stac/search", {name: str(each) for name, each in query.items()}).status_code in (
            200,
            400,
        )

    check()
