"""A project from nothing to accepted labels, through the API alone."""

import json

import pytest

from hub.geo.geojson import geometry_json
from tests.play import map_task, osm_file, run_jobs, task_at


def upload(client, path, **files):
    return client.post(path, {name: file.open("rb") for name, file in files.items()}, "multipart")


def test_the_whole_set_up(api, organiser, town, roofs, tmp_path, settings):
    client = api(organiser)
    made = client.post("/api/projects/", {"name": "Ward 7", "recipe": "buildings"}).json()
    assert (made["slug"], made["is_open"], made["policy"], made["imagery"]) == (
        "ward-7",
        False,
        "sample",
        None,
    )
    root = "/api/projects/ward-7/"
    assert client.post(root + "tasks/").status_code == 409

    job = upload(client, root + "imagery/", files=town / "image.tif")
    run_jobs()
    assert client.get(job["Location"]).json()["state"] == "done"
    for correction in ({"licence": "cc0-1.0"}, {"credit": "Us"}):
        assert client.patch(root + "imagery/", correction).status_code == 204
    assert upload(client, root + "tasks/", area_file=town / "train.geojson").status_code == 201
    upload(client, root + "footprints/", file=osm_file(tmp_path / "a.osm", roofs[:5]))
    upload(client, root + "labels/", file=town / "labels.geojson", complete_in=town / "train.geojson")
    run_jobs()

    status = client.get(root + "status/").json()
    assert (status["tasks"], status["footprints"], status["labels"]) == (12, 5, len(roofs))
    assert client.get(root).json()["imagery"]["credit"] == "Us, CC0-1.0 · © OpenStreetMap contributors"
    assert client.patch(root, {"is_open": True}).json()["is_open"]
    assert client.delete(root).status_code == 409
    assert not list(settings.MEDIA_ROOT.glob("projects/*/uploads/*"))

    box = ",".join(map(str, roofs[0].centroid.buffer(1e-6).bounds))
    (found,) = json.loads(b"".join(client.get(root + "labels/", {"bbox": box}).streaming_content))["features"]
    assert found["properties"]["class"] == "building"


def test_an_upload_that_is_no_imagery_is_refused_at_once(api, organiser, town, settings):
    client = api(organiser)
    client.post("/api/projects/", {"name": "p", "recipe": "buildings"})
    reply = upload(client, "/api/projects/p/imagery/", files=town / "labels.geojson")
    assert "labels.geojson is not a STAC item" in reply.json()["detail"]
    assert not list(settings.MEDIA_ROOT.glob("projects/*/uploads/*"))


@pytest.mark.parametrize("box", ["1,2,3", "a,b,c,d", "nan,0,1,1", "5,0,1,1"])
def test_a_bad_box_is_refused(project, api, mapper, box):
    assert api(mapper).get("/api/projects/town/labels/", {"bbox": box}).json()["detail"].startswith("bbox: ")


def test_a_recipe_is_never_read_from_the_hubs_disk(api, organiser):
    reply = api(organiser).post("/api/projects/", {"name": "p", "recipe": "pyproject.toml"})
    assert "no recipe named pyproject.toml" in reply.json()["detail"]


def test_the_task_map_is_sent_again_only_when_it_has_changed(project, api, mapper):
    client, url = api(mapper), "/api/projects/town/tasks/"
    etag = client.get(url)["ETag"]
    assert client.get(url, headers={"If-None-Match": etag}).status_code == 304
    client.post("/api/projects/town/claim/")
    held = client.get(url, headers={"If-None-Match": etag})
    assert [each["properties"]["state"] for each in json.loads(held.content)["features"]].count("held") == 1
    task = task_at(project, 0, 0)
    map_task(task, mapper)
    assert client.get(url, headers={"If-None-Match": held["ETag"]}).status_code == 200
    history = client.get(f"{url}{task.pk}/").json()
    assert (history["geometry"], history["submissions"][0]["author"]) == (
        geometry_json(task.geometry),
        "mapper",
    )


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("claim/", "[" * 5000, "nested too deeply"),
        ("claim/", r'{"purpose": "\ud800"}', "cannot be stored"),
        ("claim/", '{"porpoise": "map"}', "no field porpoise"),
        ("claim", "{}", "end with a slash"),
    ],
    ids=range(4),
)
def test_a_malformed_request_is_told_why(project, api, mapper, path, body, cause):
    reply = api(mapper).post(f"/api/projects/town/{path}", body, content_type="application/json")
    assert cause in reply.json()["detail"]


def test_a_project_can_be_discarded_until_someone_starts(project, api, organiser, mapper):
    lease = api(mapper).post("/api/projects/town/claim/").json()["lease"]["url"]
    assert api(organiser).delete("/api/projects/town/").status_code == 409
    api(mapper).post(lease + "release/")
    assert api(organiser).delete("/api/projects/town/").status_code == 204
    assert api(organiser).get("/api/projects/").json() == []
