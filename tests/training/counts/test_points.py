import pytest
import shapely

from hub.errors import HubError
from tests.play import geojson_file
from training.counts.points import read_points

PLACES = [[85.5, 27.6], [85.6, 27.7]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("lon,lat\n85.5,27.6\n85.6,27.7\n", "utf-8-sig"),
        ("Survey, café\r\n\r\nLatitude;Longitude\r\n27,6;85,5\r\n;\r\n27,7;85,6\r\n", "cp1252"),
        ("id\t_gps_latitude\t_gps_longitude\n1\t27.6\t85.5\n2\t27.7\t85.6\n", "utf-16"),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "p.csv").write_bytes(text.encode(encoding))
    points, notes = read_points(tmp_path / "p.csv")
    assert (shapely.get_coordinates(points).tolist(), notes) == (PLACES, [])


def test_what_is_left_out_is_reported(tmp_path):
    shapes = [shapely.MultiPoint(PLACES), shapely.Point(PLACES[0]), shapely.box(0, 0, 1, 1)]
    points, notes = read_points(geojson_file(tmp_path / "p.geojson", shapes))
    assert shapely.get_coordinates(points).tolist() == PLACES
    assert notes == [
        "p.geojson: 1 shape skipped: not a point.",
        "p.geojson: 1 shape skipped: in the file twice.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "needs a column named longitude"),
        ("lon,lat\n", "rows of values"),
        ("lon,lat\n85.5,27.6\n85.5.1,27\n", "'85.5.1' in the column lon is not in degrees"),
        ("x,y\n354000,3057000\n", "not in longitude and latitude"),
        ("lon,lat\n85,5,27,6\n", "row 2 has more values"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(HubError, match=cause):
        read_points(tmp_path / "p.csv")
