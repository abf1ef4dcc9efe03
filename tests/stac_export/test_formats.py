"""Each format is read back by the library that its users have."""

import json
import tarfile
import zipfile

import numpy as np
import pyarrow.parquet
import pyogrio
import pystac
import pytest
import shapely
from django.core.management import call_command
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from markdown_it import MarkdownIt
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from stac_geoparquet.arrow import stac_table_to_items

from hub.errors import HubError
from hub.projects.lifecycle import change_project
from stac_export.formats.coco import _runs
from stac_export.static_catalog import export_catalog
from tests.play import box_in, finish, judge, task_at
from tests.stac_export.releasing import ReleasedChip, all_labels, body_of, local, publish

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


@pytest.fixture
def exported(public, tmp_path):
    """The labels' folder in a static catalog, which has been moved since it was written."""
    call_command("release", "export", "town_v1", "--out", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "moved") / "town_v1_labels"


def test_the_static_catalog_works_from_any_folder(exported, anyone, tmp_path):
    catalog = pystac.Catalog.from_file(exported.parent / "catalog.json")
    assert [each.id for each in catalog.get_collections()] == [
        f"town_v1_{kind}" for kind in ("source", "labels", "model")
    ]
    items = list(catalog.get_items(recursive=True))
    assert len(items) == 7
    for document in [*items, *catalog.get_collections()]:
        for asset in document.assets.values():
            assert (exported / asset.get_absolute_href()).stat().st_size == asset.extra_fields["file:size"]
        assert all((exported / link.get_absolute_href()).is_file() for link in document.links)

    (tmp_path / "all.tar.gz").write_bytes(body_of(anyone.get("/stac/files/town_v1_labels/town_v1.tar.gz")))
    with tarfile.open(tmp_path / "all.tar.gz") as archive:
        packed = {each.name.removeprefix("town_v1/"): archive.extractfile(each).read() for each in archive}
    files = [path for path in exported.parent.rglob("*") if path.is_file()]
    assert packed == {str(path.relative_to(exported.parent)): path.read_bytes() for path in files}
    assert not [
        name for name, body in packed.items() if str(tmp_path).encode() in body or b"testserver" in body
    ]


def test_an_export_overwrites_nothing(public, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(HubError, match="Name a new or empty folder"):
        export_catalog(public, tmp_path)


def test_the_geopackage_has_every_label_under_its_id(worked, expert, tmp_path):
    judge(task_at(worked, 0, 0), expert, "overturn", [box_in(task_at(worked, 0, 0), 30, 30)])
    export_catalog(public := publish(worked), tmp_path / "out")
    exported = tmp_path / "out/town_v1_labels"
    table = pyogrio.read_dataframe(exported / "all_labels.gpkg", fid_as_index=True)
    features = all_labels(public)
    assert table.crs == "EPSG:4326"
    assert list(table.index) == [each["id"] for each in features]
    assert list(table.geometry) == [shapely.geometry.shape(each["geometry"]) for each in features]
    assert list(table["author"]) == [each["properties"]["author"] for each in features]


def test_a_release_of_empty_ground_has_every_format(project, mapper, validator, tmp_path):
    finish(task_at(project, 0, 0), mapper, validator)
    export_catalog(publish(project), tmp_path / "out")
    assert pyogrio.read_info(tmp_path / "out/town_v1_labels/all_labels.gpkg")["features"] == 0


def test_geoparquet_has_the_items_with_links_that_work(exported, public):
    items = list(stac_table_to_items(pyarrow.parquet.read_table(exported / "items.parquet")))
    stored = public.collections.get(kind="labels").items.all()
    assert {each["id"]: shapely.geometry.shape(each["geometry"]).area for each in items} == pytest.approx(
        {each.name: each.geometry.area for each in stored}
    )
    links = [link for item in items for link in [*item["links"], *item["assets"].values()]]
    assert all((exported / link["href"]).is_file() for link in links)


def test_croissant_loads_and_stays_out_of_mlhubs_way(exported, anyone):
    import mlcroissant

    dataset = mlcroissant.Dataset(exported / "croissant.jsonld")
    chips = list(dataset.records("chips"))
    assert sorted(each["chips/objects"] for each in chips) == [0, 1, 1]
    assert all(
        (exported / each[f"chips/{key}"].decode()).is_file() for each in chips for key in ("image", "mask")
    )

    collection = anyone.get("/stac/collections/town_v1_labels").json()
    (href,) = [link["href"] for link in collection["links"] if link["rel"] == "describedby"]
    assert json.loads(body_of(anyone.get(local(href))))["name"] == "town_v1"
    # That client would save such an asset as .json, and crash on it the next time.
    assert not [asset for asset in collection["assets"].values() if ".json" in asset["href"]]


def test_coco_lines_up_with_the_mask_and_keeps_holes(project, mapper, validator, tmp_path):
    project.tasks.update(split="train")
    task = task_at(project, 1, 1)
    finish(
        task, mapper, validator, [box_in(task, 15, 15, 20, 20) - box_in(task, 21, 21), box_in(task, 45, 45)]
    )
    export_catalog(release := publish(project), tmp_path / "out")
    zipfile.ZipFile(tmp_path / "out/town_v1_labels/coco.zip").extractall(tmp_path)
    coco, chip = COCO(tmp_path / "train.json"), ReleasedChip(release, task)

    (image,) = coco.imgs.values()
    assert (tmp_path / "out" / image["file_name"]).read_bytes() == chip.image_path.read_bytes()
    courtyard, plain, crowd = coco.anns.values()
    assert np.mean((coco.annToMask(courtyard) | coco.annToMask(plain)) != (chip.mask == 1)) < 1e-3
    assert (crowd["iscrowd"], np.array_equal(coco.annToMask(crowd), chip.mask == 255)) == (1, True)
    for each in (courtyard, plain, crowd):
        assert coco_mask.toBbox(coco.annToRLE(each)) == pytest.approx(each["bbox"], abs=1)
    assert COCO(tmp_path / "test.json").imgs == {}


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2)))
def test_runs_are_what_coco_decodes(mask):
    assert np.array_equal(coco_mask.decode(coco_mask.frPyObjects(_runs(mask), *mask.shape)), mask)


def test_the_datasheet_gives_the_facts_and_keeps_text_as_text(worked, anyone, mapper):
    typed = "# <img src=x> [a](b) *c* | `d`"
    change_project(worked, description=typed, instructions="12. Skip ruins")
    publish(worked)
    sheet = body_of(anyone.get("/stac/files/town_v1_labels/datasheet.md")).decode()

    html = MarkdownIt().render(sheet)
    assert "<p># &lt;img src=x&gt; [a](b) *c* | `d`</p>" in html
    assert "<li>12. Skip ruins</li>" in html
    for fact in [
        "3 of 12 tasks",
        "| building | 2 | 100% |",
        "| validated | 3 |",
        "is not measured",
        "Generated, CC-BY-4.0",
    ]:
        assert fact in sheet
    assert anyone.get("/stac/datasets/town_v1").json()["citation"].startswith("Contributors to Town (")
