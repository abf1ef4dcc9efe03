import json

import pytest
import shapely

from hub.errors import HubError
from hub.geo.plane import to_plane
from hub.geo.vectors import read_area, read_polygons, require_overlap

BOX = shapely.box(85.5, 27.6, 85.6, 27.7)


def collection(*shapes, **members):
    features = [
        {"type": "Feature", "properties": {}, "geometry": shape.__geo_interface__} for shape in shapes
    ]
    return json.dumps({"type": "FeatureCollection", **members, "features": features})


def kml(shape):
    corners = " ".join(f"{x},{y},1400" for x, y in shape.exterior.coords)
    ring = f"<outerBoundaryIs><LinearRing><coordinates>{corners}</coordinates></LinearRing></outerBoundaryIs>"
    return (
        f'<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><Polygon>{ring}</Polygon></Placemark></kml>'
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clean.geojson", collection(BOX)),
        ("with a mark.JSON", "\ufeff" + collection(BOX) + "\r\n"),
        ("bare.geojson", shapely.to_geojson(BOX.reverse())),
        ("nested.geojson", collection(shapely.GeometryCollection([BOX, BOX.centroid]))),
        (
            "parts.geojson",
            collection(shapely.box(85.5, 27.6, 85.57, 27.7), shapely.box(85.53, 27.6, 85.6, 27.7)),
        ),
        (
            "mercator.geojson",
            collection(to_plane(BOX), crs={"type": "name", "properties": {"name": "EPSG:3857"}}),
        ),
        ("heights.kml", kml(BOX)),
    ],
)
def test_an_area_as_people_save_it(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert read_area(tmp_path / name)[0].symmetric_difference(BOX).area < 1e-12


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (collection(BOX)[:-30], "cut short"),
        ("hello", "format that is not read"),
        (collection(BOX, BOX).replace('"Feature"', '"feature"', 1), "1 feature cannot be read"),
        (collection(), "no polygons"),
        (collection(BOX.centroid), "only points"),
        (collection(to_plane(BOX)), "not in longitude and latitude"),
        (collection(shapely.box(23.8, 90.3, 23.9, 90.4)), "swapped"),
    ],
)
def test_a_bad_area_names_its_fault(tmp_path, text, cause):
    (tmp_path / "area.geojson").write_text(text)
    with pytest.raises(HubError, match=cause):
        read_area(tmp_path / "area.geojson")


def test_repairs_and_skips_are_counted(tmp_path):
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    (tmp_path / "a.geojson").write_text(collection(bow_tie, BOX, BOX.centroid))
    found = read_polygons(tmp_path / "a.geojson")
    assert (len(found.shapes), sorted(found.notes.values())) == (2, [1, 1])


def test_a_miss_says_why():
    with pytest.raises(HubError, match="swapped"):
        require_overlap([shapely.box(27.6, 85.5, 27.7, 85.6)], BOX, "a.geojson", "the imagery")
    with pytest.raises(HubError, match=r"near latitude 1\.5000, longitude 3\.5000"):
        require_overlap([shapely.box(3, 1, 4, 2)], BOX, "a.geojson", "the imagery")


@pytest.mark.parametrize(
    "name",
    [
        "with_heights.kml",
        "projected.geojson",
        "geometry_collection.geojson",
        "overlapping_parts.geojson",
        "bare_clockwise.geojson",
    ],
)
def test_sample_areas_equal_the_clean_one(shared, name):
    clean, _ = read_area(shared / "data/areas/clean.geojson")
    assert read_area(shared / "data/areas" / name)[0].symmetric_difference(clean).area < 1e-4 * clean.area
