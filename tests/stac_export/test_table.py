import csv
import json

import pyarrow.parquet
import pytest

from hub.errors import Conflict
from hub.progress import silent
from hub.projects.lifecycle import change_project
from hub.storage.files import stored_path
from labeling.jobs import import_file
from stac_export.static_catalog import export_catalog
from tests.stac_export.releasing import assert_valid, publish
from tests.surveys import survey_file, table_project


@pytest.fixture
def project(db, tmp_path):
    return table_project(survey_file(tmp_path / "survey.csv"))


def test_a_table_is_one_item_with_no_place(project, anyone, client, tmp_path):
    release = publish(project)

    (item,) = anyone.get("/stac/search").json()["features"]
    assert (item["geometry"], "bbox" in item, sorted(item["assets"])) == (None, False, ["csv", "parquet"])
    assert anyone.get("/stac/search?bbox=-180,-90,180,90").json()["features"] == []
    folder = stored_path(release.folder) / release.main_collection
    rows = pyarrow.parquet.read_table(folder / item["id"] / "table.parquet").to_pylist()
    assert (len(rows), rows[0]["note"], rows[0]["age"], rows[1]["walls"]) == (150, "=1+1", 1, None)
    assert len({(row["village"], row["split"]) for row in rows}) == len({row["village"] for row in rows})
    lines = (folder / item["id"] / "table.csv").read_text("utf-8-sig").splitlines()
    assert next(csv.DictReader(lines))["note"] == "'=1+1"
    assert "Of 200 rows, it holds the 150" in (folder / "datasheet.md").read_text("utf-8")
    assert b"Rows for training" in client.get(release.get_absolute_url()).content
    assert b"A table of 150 rows" in client.get("/releases/").content

    (more := tmp_path / "more.csv").write_text("house,damage_grade\nH4,3\nH1,3")
    import_file(project, more, None, silent)
    assert publish(project).summary["changes"]["sentences"] == [
        "1 label added or redrawn.",
        "1 label given another class or attribute.",
    ]
    change_project(project, is_sensitive=True)
    with pytest.raises(Conflict, match="sensitive"):
        publish(project)


def test_its_documents_meet_their_schemas(project, shared, tmp_path):
    export_catalog(publish(project), tmp_path / "out")
    documents = [json.loads(path.read_bytes()) for path in (tmp_path / "out").rglob("*.json")]
    assert sorted(each["type"] for each in documents) == ["Catalog", "Collection", "Feature"]
    assert_valid(documents, shared)
