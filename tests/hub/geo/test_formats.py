"""One set of houses, as different programs save it."""

import contextlib
import json
import sqlite3
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pyarrow
import pyarrow.parquet
import pyogrio
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import CRS, Transformer

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.geo.formats import layer
from hub.geo.headings import degrees
from hub.geo.vectors import read_area, read_features, read_polygons
from hub.progress import silent
from labeling.tasks.importing import import_labels
from tests.play import small_project

COURT = shapely.box(85.52, 27.63, 85.523, 27.633) - shapely.box(85.521, 27.631, 85.522, 27.632)
HOUSES = [shapely.box(85.5, 27.6, 85.501, 27.601), COURT]
NAMES = ["Café €", "École; n° 2"]
UTM = "EPSG:32645"


def in_utm(shapes):
    return shapely.transform(
        shapes, Transformer.from_crs(4326, UTM, always_xy=True).transform, interleaved=False
    )


def by_gdal(path, shapes=HOUSES, names=NAMES, crs="EPSG:4326", **options):
    shapes = shapely.to_wkb(in_utm(shapes) if crs == UTM else shapes)
    pyogrio.raw.write(
        path, shapes, [np.array(names, object)], ["name"], geometry_type="Unknown", crs=crs, **options
    )
    return path


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def shapefile(folder, stem="houses", without=(), **options):
    by_gdal(folder / "made.shp", **options)
    return {
        stem + each.suffix: each.read_bytes() for each in folder.glob("made.*") if each.suffix not in without
    }


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def parquet(path, geometry, **about):
    stated = {
        "version": "1.1.0",
        "primary_column": "shape",
        "columns": {"shape": {"encoding": "WKB", **about}},
    }
    table = pyarrow.table({"name": NAMES, "shape": geometry, "bbox": [{"xmin": 1}] * 2})
    pyarrow.parquet.write_table(table.replace_schema_metadata({"geo": json.dumps(stated)}), path)
    return path


def workbook(path, columns):
    arrays = [np.array(each, object if isinstance(each[0], str) else float) for each in columns.values()]
    pyogrio.raw.write(path, None, arrays, list(columns), driver="XLSX")
    return path


def corners(ring):
    return "<coordinates>\n\t" + " ".join(f"{x}, {y},0" for x, y in ring.coords) + "\n</coordinates>"


GOOGLE_EARTH = f"""<?xml version="1.0" encoding="UTF-8"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Document xsi:schemaLocation="x"><Style id="a"/>
<Folder><name>Ward</name><Placemark><name>{NAMES[0]}</name><gx:balloonVisibility>1</gx:balloonVisibility>
<ExtendedData><Data name="class"><value>shed</value></Data></ExtendedData>
<LineString>{corners(HOUSES[0].exterior)}</LineString></Placemark>
<Folder><name>Schools</name><Placemark><name><![CDATA[{NAMES[1]}]]></name><MultiGeometry><Polygon>
<outerBoundaryIs><LinearRing>{corners(COURT.exterior)}</LinearRing></outerBoundaryIs>
<innerBoundaryIs><LinearRing>{corners(COURT.interiors[0])}</LinearRing></innerBoundaryIs>
</Polygon></MultiGeometry></Placemark></Folder></Folder></Document></kml>"""
EXCEL = "Houses\r\n\r\nname;x;y;WKT\r\n" + "".join(
    f'"{n}";1,5;2;{s.wkt}\r\n' for n, s in zip(NAMES, HOUSES, strict=True)
)
RINGS = [[[{"x": x, "y": y} for x, y in r.coords] for r in shapely.get_rings(each)] for each in HOUSES]

SAVED = {
    "QGIS GeoJSON": lambda at: by_gdal(at / "a.geojson", crs=UTM),
    "Notepad": lambda at: written(at / "a.txt", by_gdal(at / "a.geojson").read_text(), "utf-16"),
    "sequence": lambda at: by_gdal(at / "a.geojsonl", driver="GeoJSONSeq"),
    "QGIS KML": lambda at: by_gdal(at / "a.kml", driver="KML"),
    "Google Earth": lambda at: written(at / "a.kml", GOOGLE_EARTH, "utf-8-sig"),
    "KMZ": lambda at: zipped(at / "a.kmz", {"doc.kml": GOOGLE_EARTH, "files/icon.png": b"\x89PNG"}),
    "GeoPackage": lambda at: by_gdal(at / "a.gpkg", crs=UTM).rename(at / "it's: here!.zip"),
    "two layers": lambda at: [
        by_gdal(at / "a.gpkg", [HOUSES[n]], [NAMES[n]], crs, layer=f"part {n}")
        for n, crs in enumerate([UTM, "EPSG:4326"])
    ][-1],
    "FlatGeobuf": lambda at: by_gdal(at / "a.fgb", SPATIAL_INDEX="NO"),
    "loose Shapefile": lambda at: by_gdal(at / "a.shp", crs=UTM),
    "zipped on a Mac": lambda at: zipped(
        at / "a.zip",
        shapefile(at, "My maps/houses", crs=UTM)
        | {"__MACOSX/My maps/._houses.shp": "\0\5", "about.json": "{}"},
    ),
    "capitals, no .prj": lambda at: zipped(
        at / "a.zip", {name.upper(): data for name, data in shapefile(at, without=[".prj", ".cpg"]).items()}
    ),
    "Windows": lambda at: zipped(
        at / "a.zip", shapefile(at, encoding="cp1252") | {"houses.cpg": "ANSI 1252"}
    ),
    "Windows, no .cpg": lambda at: zipped(at / "a.zip", shapefile(at, encoding="cp1252", without=[".cpg"])),
    "two Shapefiles": lambda at: zipped(
        at / "a.zip",
        shapefile(at, "a", shapes=HOUSES[:1], names=NAMES[:1])
        | shapefile(at, "b", shapes=HOUSES[1:], names=NAMES[1:]),
    ),
    "GeoParquet": lambda at: parquet(
        at / "a.parquet", shapely.to_wkb(in_utm(HOUSES)), crs=CRS(UTM).to_json_dict()
    ),
    "GeoArrow": lambda at: parquet(at / "a.parquet", RINGS, encoding="polygon"),
    "Excel's CSV": lambda at: written(at / "a.csv", EXCEL, "cp1252"),
    "xlsx": lambda at: workbook(at / "a.xlsx", {"name": NAMES, "geometry": [each.wkt for each in HOUSES]}),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_format_gives_the_same(tmp_path, way):
    found = read_polygons(SAVED[way](tmp_path))
    assert shapely.equals_exact(shapely.normalize(found.shapes), shapely.normalize(HOUSES), 1e-8).all()
    assert [row["name"] for row in found.properties] == NAMES


def test_what_was_done_is_reported(tmp_path):
    def remarks(way):
        return read_area(SAVED[way](tmp_path))[1]

    assert remarks("KMZ") == ["a.kmz: 1 shape repaired: a closed line became a polygon."]
    assert remarks("two layers") == [
        "All the layers of a.gpkg were read: part 0 (1), part 1 (1).",
        "a.gpkg was converted from WGS 84 / UTM zone 45N.",
    ]
    assert "HOUSES.SHP has no .prj file" in remarks("capitals, no .prj")[0]
    assert remarks("Excel's CSV") == ["The coordinates in a.csv were taken from WKT."]
    assert read_features(SAVED["Google Earth"](tmp_path)).properties == [
        {"folder": "Ward", "name": NAMES[0], "class": "shed"},
        {"folder": "Schools", "name": NAMES[1]},
    ]


def test_geojson_typed_by_hand(tmp_path):
    text = '{"type": "Polygon", "coordinates": [[[0, 0, 9, 9], ["1", "0"], [1, 1], [0, 1]]]}'
    area, (remark,) = read_area(written(tmp_path / "a.json", text))
    assert area.equals(shapely.box(0, 0, 1, 1))
    assert "1 shape repaired: a ring was left open" in remark


def test_closed_lines_stay_lines_among_open_ones(tmp_path):
    nearly = shapely.LineString([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0.05)])
    assert read_area(by_gdal(tmp_path / "a.geojson", [nearly], ["a"]))[0].equals(shapely.box(0, 0, 1, 1))
    found = read_polygons(
        by_gdal(
            tmp_path / "b.geojson", [nearly, shapely.LineString([(0, 0), (1, 1)]), COURT, None], list("abcd")
        )
    )
    assert found.notes == {"skipped: not a polygon": 2, "skipped: no coordinates that can be read": 1}


def test_a_table_of_corners_is_an_area_and_a_survey_is_not(tmp_path):
    rows = ["27,600;85,500", "27,600;85,501", "27,601;85,501", "27,601;85,500"]
    area, _remarks = read_area(written(tmp_path / "a.csv", "\n".join(["Latitud;Longitud", *rows])))
    assert area.equals(HOUSES[0])
    with pytest.raises(HubError, match="do not go round an area"):
        read_area(written(tmp_path / "a.csv", "\n".join(["lat;lon", *rows[::2], *rows[1::2]])))


@settings(max_examples=60)
@given(st.integers(0, 179), st.integers(0, 59), st.integers(0, 599), st.sampled_from("EW"))
def test_degrees_however_they_are_written(whole, minutes, tenths, side):
    size = whole + minutes / 60 + tenths / 36_000
    value = -size if side == "W" else size
    for text in (
        f"{whole}°{minutes}'{tenths / 10}\"{side}",
        f"{side} {whole}º {minutes + tenths / 600:.8f}\N{PRIME}",
        f"{value:.9f}°".replace(".", ",").replace("-", "\N{MINUS SIGN}"),
        f"{size:.9f} {side}",
    ):
        assert degrees(text) == pytest.approx(value, abs=1e-8)


def test_a_spreadsheet_of_places_gives_footprints_and_their_grades(db, town, roofs, tmp_path):
    project = small_project("storm", town, "damage")
    lon, lat = shapely.get_coordinates(shapely.point_on_surface(roofs[:40:10])).T
    sheet = workbook(
        tmp_path / "a.xlsx", {"GPSLatitude": [*lat, 0], "POINT_X": [*lon, 0], "Damage": ["destroyed"] * 5}
    )
    assert import_footprints(project, sheet, silent) == [
        "Added 4 footprints.",
        "1 shape skipped: no coordinates that can be read.",
        "4 shapes repaired: a point became a square of 10 m.",
        "Read 5 shapes from a.xlsx (table).",
        "The coordinates in a.xlsx were taken from POINT_X, GPSLatitude.",
    ]
    import_labels(project, sheet, town / "train.geojson", silent)
    assert list(project.labels.values_list("class_name", flat=True)) == ["destroyed"] * 4


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    return path


@pytest.mark.parametrize(
    "way", ["QGIS KML", "KMZ", "GeoPackage", "FlatGeobuf", "loose Shapefile", "GeoParquet", "xlsx"]
)
def test_one_that_is_cut_short_is_refused(tmp_path, way):
    with pytest.raises(HubError, match="could not be read"):
        read_features(cut(SAVED[way](tmp_path)))


def test_other_faults_are_named(tmp_path):
    for members, cause in [
        (shapefile(tmp_path, without=[".shx"]), "only one part of a Shapefile"),
        (shapefile(tmp_path, without=[".prj"], crs=UTM), "does not say which system"),
        (
            shapefile(tmp_path) | {"houses.prj": "UTM, I think"},
            "coordinate system of houses.shp cannot be used",
        ),
        ({"photo.jpg": "x"}, "holds no Shapefile"),
        ({"a.csv": "name,place\na,b"}, "needs a column named longitude"),
    ]:
        with pytest.raises(HubError, match=cause):
            read_features(zipped(tmp_path / "a.zip", members))


@pytest.mark.parametrize(
    ("limit", "most"), [("MOST_SHAPES", 1), ("MOST_VERTICES", 9), ("MOST_MEGABYTES", 1e-4)]
)
def test_limits_hold_in_every_format(tmp_path, monkeypatch, limit, most):
    monkeypatch.setattr(layer, limit, most)
    for way in ["sequence", "KMZ", "two layers", "two Shapefiles", "GeoParquet", "Excel's CSV"]:
        with pytest.raises(HubError, match=r"past the limit|unpacks to more"):
            read_features(SAVED[way](tmp_path))


@pytest.fixture
def listener():
    """The address of a server that no test may ask."""
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def handle(self):
            asked.append(self.rfile.readline())

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
    assert asked == []


def test_nothing_that_points_elsewhere_is_followed(tmp_path, listener):
    private = by_gdal(tmp_path / "private.kml", driver="KML")
    for source in (private, f"{listener}/a.kml"):
        inner = f'<OGRVRTLayer name="private"><SrcDataSource>{source}</SrcDataSource></OGRVRTLayer>'
        vrt = f"<OGRVRTDataSource>{inner}</OGRVRTDataSource>"
        for text in [
            vrt,
            f"<kml>{vrt}</kml>",
            f"<kml><NetworkLink><Link><href>{source}</href></Link></NetworkLink></kml>",
            f'<!DOCTYPE kml [<!ENTITY e SYSTEM "{source}">]><kml>&e;</kml>',
            f'<!DOCTYPE kml SYSTEM "{source}"><kml/>',
            f'<FeatureCollection xmlns="http://www.opengis.net/gml" xsi:schemaLocation="a {source}"/>',
            f"<OGRWFSDataSource><URL>{source}</URL></OGRWFSDataSource>",
            json.dumps(
                {"type": "gdal_streamed_alg", "command_line": f"gdal vector pipeline ! read {source}"}
            ),
        ]:
            for name in ("a.kml", "a.gpkg", "a.shp", "a.csv", "a.gdalg.json", "a.zip!private.kml"):
                for path in (written(tmp_path / name, text), zipped(tmp_path / "a.zip", {name: text})):
                    with pytest.raises(HubError, match=r"format that is not read|holds no polygons"):
                        read_area(path)


def test_a_coordinate_system_names_no_file_or_address(tmp_path, listener):
    def area(**crs):
        text = json.dumps({**COURT.__geo_interface__, "crs": {"type": "name", "properties": crs}})
        return read_area(written(tmp_path / "a.geojson", text))[0]

    assert area(href=f"{listener}/crs").equals(COURT)
    own = written(tmp_path / "own", "<1> +proj=longlat +datum=WGS84 <>")
    for name in (
        f"+init={own}:1",
        f"+proj=longlat +ellps=WGS84 +nadgrids=@{own}",
        f"{listener}/crs",
        str(own),
    ):
        with pytest.raises(HubError, match="cannot be used"):
            area(name=name)


def test_a_geopackage_gives_only_its_own_rows(tmp_path):
    def changed(script):
        (tmp_path / "a.gpkg").unlink(missing_ok=True)
        with contextlib.closing(sqlite3.connect(by_gdal(tmp_path / "a.gpkg"))) as file:
            file.executescript(script)
        return tmp_path / "a.gpkg"

    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n) SELECT i AS fid, geom FROM n, a"
    area, remarks = read_area(
        changed(
            f"CREATE VIEW v AS {endless};"
            "INSERT INTO gpkg_contents (table_name, data_type) VALUES ('v', 'features');"
            "INSERT INTO gpkg_geometry_columns VALUES ('v', 'geom', 'GEOMETRY', 4326, 0, 0)"
        )
    )
    assert area.equals(shapely.union_all(HOUSES))
    assert "the layer v is worked out from others" in remarks[0]
    virtual = f"CREATE VIRTUAL TABLE t /* USING rtree(a) */ USING VirtualOGR(''{tmp_path}/private.kml'')"
    for script in (
        f"PRAGMA writable_schema = ON; INSERT INTO sqlite_master VALUES ('table', 't', 't', 0, '{virtual}')",
        f"DROP TABLE gpkg_extensions; CREATE VIEW gpkg_extensions AS {endless}",
    ):
        with pytest.raises(HubError, match="format that is not read"):
            read_features(changed(script))
