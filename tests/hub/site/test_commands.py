import json
import stat

import pytest
from django.core.management import get_commands

from hub.site.cli import OVERVIEW
from tests.hubs import Hub
from tests.play import osm_file


@pytest.fixture(scope="module")
def hub(tmp_path_factory, town):
    hub = Hub(tmp_path_factory.mktemp("hub"))
    hub.run(
        "project",
        "create",
        "town",
        "--recipe",
        "buildings",
        "--imagery",
        town / "image.tif",
        "--date",
        "2024-03-31",
    )
    return hub


def test_the_overview_lists_every_command():
    ours = {name for name, app in get_commands().items() if not app.startswith("django")}
    assert {line.split()[0] for line in OVERVIEW.splitlines() if line.startswith("  ")} == ours


def test_the_data_folder_is_set_up_on_first_use_and_kept_private(hub):
    assert stat.S_IMODE((hub.folder / "data/secret_key").stat().st_mode) == 0o600
    assert stat.S_IMODE((hub.folder / "data").stat().st_mode) == 0o700


def test_labels_and_footprints_go_in_and_come_out(hub, town, roofs):
    hub.run("footprints", "import", "town", osm_file(hub.folder / "town.osm.pbf", roofs[:9]))
    hub.run("labels", "import", "town", town / "labels.geojson", "--complete-in", town / "train.geojson")
    hub.run("labels", "export", "town", "--out", "out/labels.geojson")
    status = json.loads(hub.run("status", "town", "--json"))
    assert (status["tasks"], status["footprints"], status["labels"]) == (12, 9, len(roofs))
    assert status["area_km2"] == pytest.approx(12 * 0.0764**2, rel=0.01)
    assert len(json.loads((hub.folder / "out/labels.geojson").read_text())["features"]) == len(roofs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("status nowhere", "no project nowhere. Try town"),
        ("project create town --recipe buildings --imagery a.tif", "already has this"),
        ("project create New! --recipe buildings --imagery a.tif", "lower-case"),
        ("project create b --recipe castles --imagery a.tif", "no recipe named castles"),
        ("project create b --recipe buildings --imagery a.tif", "no file at a.tif"),
        ("project create b --recipe buildings --imagery a.tif --date 01/02/2024", "YYYY-MM-DD"),
        ("predict town --out p.geojson", "no model yet"),
        ("labels export town --out data", "is a folder"),
        ("user link nobody", "no user named nobody"),
        ("demo --scene data", "not a scene"),
    ],
)
def test_a_failure_is_one_line(hub, arguments, cause):
    done = hub.attempt(*arguments.split())
    assert done.returncode == 1
    (line,) = [line for line in done.stderr.splitlines() if "% " not in line]
    assert cause in line
    assert not (hub.folder / "p.geojson").exists()


def test_the_demo_keeps_its_data_apart(tmp_path):
    hub = Hub(tmp_path, TRAINATHON_DATA_DIR="", XDG_DATA_HOME=str(tmp_path), HOME=str(tmp_path))
    hub.attempt("demo", "--scene", "missing")
    assert [path.parent.parent.name for path in tmp_path.rglob("secret_key")] == ["trainathon-demo"]
