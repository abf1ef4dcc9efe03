"""The whole loop on PostGIS, Redis and S3. No two steps in a row are taken on the same machine."""

import base64
import io
import itertools
import json
import tarfile

import pystac_client
import pytest
import requests
import shapely
from PIL import Image

from hub.geo.plane import WORLD, to_plane
from tests.cluster import Cluster
from tests.hubs import HURRIED, wait_for

TOWN = "/api/projects/town/"
TUS = {"Tus-Resumable": "1.0.0"}


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path, durable=False, **HURRIED) as cluster:
        yield cluster
    for part in cluster.parts:
        assert "Traceback" not in part.log.read_text()
        assert not (part.hub.folder / "data/files").exists()


class Balanced:
    """An API client behind a load balancer."""

    def __init__(self, cluster, session):
        self.session, self.urls = session, itertools.cycle(web.url for web in cluster.webs)

    def __call__(self, method, path, tolerate=(), **options):
        reply = self.session.request(method, next(self.urls) + path, **options)
        assert reply.ok or reply.status_code in tolerate, reply.text
        return reply

    def finish(self, reply):
        def ended():
            job = self("GET", f"/api/jobs/{reply.json()['id']}/").json()
            return job["state"] not in ("queued", "running") and job

        assert (job := wait_for(ended))["state"] == "done", job["message"]

    def upload(self, path):
        data, name = path.read_bytes(), base64.b64encode(path.name.encode()).decode()
        facts = {"Upload-Length": str(len(data)), "Upload-Metadata": f"filename {name}"}
        address = self("POST", "/api/uploads/", headers=TUS | facts).headers["Location"]
        for start in range(0, len(data), step := len(data) // 3 + 1):
            piece = {"Upload-Offset": str(start), "Content-Type": "application/offset+octet-stream"}
            self("PATCH", address, data=data[start : start + step], headers=TUS | piece)
        return address


def test_from_an_upload_to_a_published_suggestion(cluster, hamlet):
    ask = Balanced(cluster, cluster.organiser)
    ask("POST", "/api/projects/", json={"name": "Town", "recipe": "buildings", "policy": "review"})
    imagery = {"files": [ask.upload(hamlet / "image.tif")], "licence": "CC0-1.0", "credit": "Generated"}
    ask.finish(ask("POST", f"{TOWN}imagery/", json=imagery))
    ask("POST", f"{TOWN}tasks/", json={})
    tasks = ask("GET", f"{TOWN}tasks/").json()["features"]
    first, second = (shapely.geometry.shape(each["geometry"]) for each in tasks)
    labels = (hamlet / "labels.geojson").read_bytes()
    files = {"file": ("labels.geojson", labels), "complete_in": ("area.geojson", shapely.to_geojson(first))}
    ask.finish(ask("POST", f"{TOWN}labels/", files=files))

    # One worker trains, and the other suggests, with nobody asking.
    lease = ask("POST", f"{TOWN}claim/").json()["lease"]["url"]
    roofs = (shapely.geometry.shape(each["geometry"]) for each in json.loads(labels)["features"])
    roof = next(filter(second.contains, roofs))
    click = {"clicks": [{"at": roof.point_on_surface().coords[0]}]}
    traced = wait_for(
        lambda: (got := ask("POST", f"{lease}trace/", [409], json=click)).ok and got, 300
    ).json()
    assert any(shapely.geometry.shape(each["geometry"]).intersects(roof) for each in traced["outlines"])
    suggested, *_ = wait_for(lambda: ask("POST", f"{lease}renew/").json()["suggestions"], 300)
    answer = {"labels": [{"geometry": suggested["geometry"], "suggestion": suggested["id"]}]}
    assert ask("POST", f"{lease}submit/", json=answer).json()["state"] == "submitted"
    check = Balanced(cluster, cluster.hub.session("validator", "validator"))
    lease = check("POST", f"{TOWN}claim/", json={"purpose": "review"}).json()["lease"]["url"]
    check("POST", f"{lease}review/", json={"verdict": "accept"})

    overview = ask("GET", TOWN).json()["imagery"]["tiles"].format(z=18, **tile_of(roof, 18))
    assert len(set(Image.open(io.BytesIO(ask("GET", overview).content)).get_flattened_data())) > 100

    ask.finish(ask("POST", f"{TOWN}releases/", json={"public": True}))
    one, other = (web.url for web in cluster.webs)
    stac = pystac_client.Client.open(f"{one}/stac/")
    assert {each.id for each in stac.get_collections()} == {
        f"town_v1_{kind}" for kind in ("source", "labels", "model")
    }
    chips = stac.search(collections=["town_v1_labels"]).items()
    published = [
        each for chip in chips for each in requests.get(chip.assets["labels"].href).json()["features"]
    ]
    assert "suggested" in {each["properties"]["origin"] for each in published}
    archive = requests.get(f"{other}/stac/files/town_v1_source/town_v1_source.tar.gz")
    with tarfile.open(fileobj=io.BytesIO(archive.content)) as members:
        assert sum(name.endswith("image.tif") for name in members.getnames()) == 2
    jobs = ask("GET", f"{TOWN}jobs/").json()
    assert [job["message"] for job in jobs if job["state"] == "failed"] == []


def tile_of(shape, zoom):
    middle = to_plane(shape.centroid)
    return {"x": int((0.5 + middle.x / WORLD) * 2**zoom), "y": int((0.5 - middle.y / WORLD) * 2**zoom)}
