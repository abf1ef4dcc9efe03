import hashlib

import pystac
import pytest
import shapely
from pystac.validation.stac_validator import JsonSchemaSTACValidator
from pystac_client import Client

from hub.geo.geojson import geometry_json
from tests.play import box_in, task_at
from tests.stac_export.releasing import body_of, local


def documents(client):
    collections = client.get("/stac/collections").json()["collections"]
    return [client.get("/stac/").json(), *collections, *client.get("/stac/search").json()["features"]]


def test_every_document_is_valid_stac_and_its_links_and_files_are_sound(public, anyone):
    validator = JsonSchemaSTACValidator()
    found = documents(anyone)
    assert len(found) == 1 + 3 + 7
    for document in found:
        validator.validate_core(document, pystac.STACObjectType(document["type"]), document["stac_version"])
        for asset in document.get("assets", {}).values():
            body = body_of(anyone.get(local(asset["href"])))
            assert asset["file:size"] == len(body)
            assert asset["file:checksum"] == "1220" + hashlib.sha256(body).hexdigest()
    for href in {link["href"] for document in found for link in document["links"]}:
        assert anyone.get(local(href)).status_code == 200


def test_pystac_client_pages_by_get_and_post(transactional_db, public, live_server):
    hub = Client.open(f"{live_server.url}/stac/")
    for method in ("GET", "POST"):
        search = hub.search(method=method, limit=2, collections=["town_v1_labels", "town_v1_source"])
        items = list(search.items())
        assert len({item.id for item in items}) == len(items) == search.matched() == 6
    label = next(hub.get_collection("town_v1_labels").get_items())
    assert next(iter(label.assets)) == "labels"
    assert next(label.get_stac_objects("source")).bbox == label.bbox


def test_search_filters(public, worked, anyone):
    task, day = task_at(worked, 1, 0), worked.layers.get().date
    spot = box_in(task, 5, 5)
    west, south, east, north = spot.bounds
    expected = [
        ({"bbox": [west, south, east, north]}, 1),
        ({"bbox": [west, south, 0, east, north, 100]}, 1),
        ({"bbox": [west, south, west, south]}, 1),
        ({"bbox": [-180, -90, 180, 90]}, 3),
        ({"bbox": [179, -90, east, 90]}, 2),
        ({"bbox": [179, -90, -179, 90]}, 0),
        ({"intersects": geometry_json(spot.centroid)}, 1),
        ({"intersects": geometry_json(shapely.GeometryCollection([spot, shapely.Point(0, 0)]))}, 1),
        ({"datetime": f"{day}T00:00:00Z"}, 3),
        ({"datetime": f"../{day}T00:30:00+01:00"}, 0),
        ({"datetime": f"{day}T00:00:00Z/"}, 3),
        ({"ids": [f"town_v1_labels_{task.split}_{task.zoom}_{task.x}_{task.y}", "other"]}, 1),
        ({"collections": ["unknown"]}, 0),
        ({"limit": 10**9, "bbox": None}, 3),
    ]
    for query, count in expected:
        page = anyone.post("/stac/search", {"collections": ["town_v1_labels"], **query}).json()
        assert (query, page["numberMatched"], len(page["features"])) == (query, count, count)
    by_get = anyone.get("/stac/collections/town_v1_source/items", {"bbox": f"{west},{south},{east},{north}"})
    assert by_get["Content-Type"] == "application/geo+json"
    assert [item["properties"]["trainathon:task"] for item in by_get.json()["features"]] == [task.pk]


@pytest.mark.parametrize(
    "query",
    [
        {"bbox": "1,2,3"},
        {"bbox": "0,5,1,4"},
        {"bbox": "nan,0,1,1"},
        {"bbox": "0,0,1,91"},
        {"datetime": "2024-05-01"},
        {"datetime": "../.."},
        {"datetime": "2024-13-01T00:00:00Z"},
        {"datetime": "0001-01-01T00:00:00+10:00"},
        {"datetime": "2025-01-01T00:00:00Z/2024-01-01T00:00:00Z"},
        {"limit": "0"},
        {"token": "a,b"},
        {"token": "soon,a", "sortby": "datetime"},
        {"token": f"{10**30},a", "sortby": "datetime"},
        {"sortby": "properties.gsd"},
        {"sortby": "-"},
        {"fields": "id,-"},
        {"intersects": "{"},
        {"intersects": shapely.to_geojson(shapely.Polygon([(n * 7 % 11, n % 13) for n in range(120)]))},
        {"intersects": '{"type": "Polygon", "coordinates": [[[0, 0], [1, 1]]]}'},
        {"bbox": "0,0,1,1", "intersects": '{"type": "Point", "coordinates": [0, 0]}'},
    ],
)
def test_a_bad_search_is_told_which_parameter_is_wrong(query, anyone):
    response = anyone.get("/stac/search", query)
    assert response.status_code == 400
    assert next(iter(query)) in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        *("[]", "null", "{", '{"bbox": "x"}', '{"intersects": 3}', '{"datetime": {}}'),
        *('{"sortby": "id"}', '{"sortby": ["id"]}', '{"sortby": [{"field": "id", "direction": "up"}]}'),
        *('{"fields": null}', '{"fields": ["id"]}', '{"fields": {"include": {}}}'),
    ],
)
def test_a_bad_body_is_refused(body, anyone):
    assert anyone.post("/stac/search", body, content_type="application/json").status_code == 400


def test_a_shape_with_too_many_corners_is_refused(anyone):
    reply = anyone.post("/stac/search", {"intersects": geometry_json(shapely.Point(0, 0).buffer(1, 3000))})
    assert (reply.status_code, "Simplify it" in reply.json()["detail"]) == (400, True)


def test_post_and_get_both_ignore_extensions_that_the_hub_lacks(public, anyone):
    body = {"limit": 2, "query": {"gsd": {"lt": 10**30}}}
    posted = anyone.post("/stac/search", body)
    assert (posted.status_code, posted.json()["numberReturned"]) == (200, 2)
    assert posted.json()["features"] == anyone.get("/stac/search?limit=2&query=x").json()["features"]


def test_files_answer_head_and_range(public, anyone):
    path = "/stac/files/town_v1_labels/all_labels.geojson"
    whole = body_of(anyone.get(path))
    size, head = len(whole), anyone.head(path)
    assert (head["Content-Length"], head["Accept-Ranges"], head.content) == (str(size), "bytes", b"")
    for asked, first, last in [
        ("5-9", 5, 9),
        ("5-", 5, size - 1),
        ("5-999999", 5, size - 1),
        ("-4", size - 4, size - 1),
    ]:
        part = anyone.get(path, HTTP_RANGE=f"bytes={asked}")
        assert (part.status_code, part["Content-Range"]) == (206, f"bytes {first}-{last}/{size}")
        assert body_of(part) == whole[first : last + 1]
    assert anyone.get(path, HTTP_RANGE=f"bytes={size}-").status_code == 416
    assert body_of(anyone.get(path, HTTP_RANGE="bytes=9-5")) == whole
    for name in ["../../../models/champion.safetensors", "absent.tif", "all_labels.geojson/x.tif"]:
        assert anyone.get(f"/stac/files/town_v1_labels/{name}").json()["code"] == "not_found"
