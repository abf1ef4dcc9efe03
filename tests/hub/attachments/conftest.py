import pytest

from hub.footprints.importing import import_footprints
from hub.progress import silent
from tests.play import box_in, geojson_file, small_project, task_at


@pytest.fixture
def street(db, town, tmp_path):
    """A damage project with three houses of 8 m, 20 m apart from west to east: 007, 8 and 9."""
    project = small_project("street", town, "damage")
    houses = [box_in(task_at(project, 1, 1), 10 + 20 * at, 30) for at in range(3)]
    ids = [{"ref": ref, "damage": "destroyed"} for ref in ("007", "8", "9")]
    import_footprints(project, geojson_file(tmp_path / "houses.geojson", houses, ids), silent)
    return project
