"""What radiant-mlhub 0.5.5 relies on."""

import io
import shutil
import tarfile

import pystac

from tests.stac_export.releasing import body_of, local


def unpack(body, folder):
    with tarfile.open(fileobj=io.BytesIO(body), mode="r:gz") as archive:
        archive.extractall(folder, filter="data")


def test_datasets_and_models_are_bare_lists(public, anyone):
    (dataset,) = anyone.get("/stac/datasets?tags=buildings&tags=segmentation&text=Town").json()
    assert dataset == anyone.get("/stac/datasets/town_v1").json()
    assert dataset["collections"] == [
        {"id": "town_v1_source", "types": ["source_imagery"]},
        {"id": "town_v1_labels", "types": ["labels"]},
    ]
    assert (
        anyone.get("/stac/datasets?tags=roads").json() == anyone.get("/stac/datasets?text=x-y").json() == []
    )
    assert anyone.get("/stac/datasets/doi/10.1/none").json()["detail"] == "Not found."

    (model,) = anyone.get("/stac/models").json()
    assert model == anyone.get(f"/stac/models/{model['id']}").json()
    assert model["properties"]["mlm:pretrained_source"] == "facebook/dinov2-small"
    assert model["properties"]["trainathon:metrics"]["validation"]["f1"] == 0.75
    (training_data,) = [link["href"] for link in model["links"] if link["rel"] == "ml-model:train-data"]
    assert training_data.endswith("/stac/collections/town_v1_labels")


def test_the_catalog_is_static_with_assets_that_need_no_key(
    private, api, organiser, anyone, settings, tmp_path
):
    reader = api(organiser)
    body = body_of(reader.get("/stac/catalog/town_v1"))
    shutil.rmtree(settings.CACHE_DIR)
    assert body_of(reader.get("/stac/catalog/town_v1")) == body
    info = reader.get("/stac/catalog/town_v1/info").json()
    assert (info["stac_catalog_size"], info["estimated_dataset_size"]) == (len(body), private.size)

    unpack(body, tmp_path)
    items = list(pystac.Catalog.from_file(tmp_path / "town_v1/catalog.json").get_items(recursive=True))
    assert len(items) == 6
    for item in items:
        assert (tmp_path / "town_v1" / item.collection_id / item.id / f"{item.id}.json").is_file()
        assert len(list(item.get_stac_objects("source"))) == (item.collection_id == "town_v1_labels")
        for asset in item.assets.values():
            assert asset.href.startswith("http://testserver/")
            assert ".json" not in asset.href
            assert anyone.head(local(asset.href)).status_code == 200

    unpack(body_of(reader.get("/stac/catalog/town_v1", HTTP_HOST="localhost")), tmp_path)
    assert "http://localhost/" in next(tmp_path.glob("town_v1/*/*/*.json")).read_text()


def test_a_collections_archive_holds_its_files(private, api, organiser, anyone, tmp_path):
    reader = api(organiser)
    for name in ("town_v1_source", "town_v1_labels"):
        redirect = reader.head(f"/stac/archive/{name}")
        assert redirect.status_code == 303
        assert f"/{name}.tar.gz?" in redirect["Location"]
        body = body_of(anyone.get(local(redirect["Location"])))
        assert reader.get(f"/stac/archive/{name}/info").json()["size"] == len(body)
        unpack(body, tmp_path)

    item = next(pystac.Collection.from_file(tmp_path / "town_v1_labels/collection.json").get_items())
    assets = [*item.assets.values(), *next(item.get_stac_objects("source")).assets.values()]
    sizes = [(tmp_path / asset.get_absolute_href()).stat().st_size for asset in assets]
    assert sizes == [asset.extra_fields["file:size"] for asset in assets]
