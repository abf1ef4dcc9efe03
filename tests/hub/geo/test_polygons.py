import json

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import HubError
from hub.geo.geojson import parse_polygon
from hub.geo.matching import covered_share, matches
from hub.geo.plane import area_km2, to_lonlat, to_plane
from hub.geo.polygons import repaired

corner = st.tuples(st.integers(-50, 50), st.integers(-50, 50))


@given(st.floats(-180, 180), st.floats(-85, 85))
def test_the_plane_and_back(lon, lat):
    assert to_lonlat(to_plane(shapely.Point(lon, lat))).distance(shapely.Point(lon, lat)) < 1e-11


@given(st.lists(corner, min_size=3, max_size=9))
def test_any_ring_is_repaired_into_valid_polygons(corners):
    ring = shapely.Polygon(corners)
    shape = repaired(ring)
    assert shape.is_valid
    assert shape.geom_type in ("Polygon", "MultiPolygon")
    assert not ring.is_valid or shape.equals(ring)


def test_a_bow_tie_keeps_both_triangles():
    assert repaired(shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])).area == 2


@pytest.mark.parametrize("east", [-179.998, 180.002])
def test_an_area_across_the_antimeridian_is_no_belt(east):
    shape = repaired(
        shapely.Polygon([(179.998, -16.802), (east, -16.802), (east, -16.798), (179.998, -16.798)])
    )
    assert len(shape.geoms) == 2
    assert area_km2(shape) == pytest.approx(0.189, abs=0.001)


def test_area_is_on_the_ellipsoid_and_takes_out_holes():
    square = shapely.box(0, 0, 1, 1)
    assert area_km2(square) == pytest.approx(12308.46, rel=1e-4)
    assert area_km2(square - shapely.box(0.25, 0.25, 0.75, 0.75)) == pytest.approx(0.75 * 12308.46, rel=1e-3)


def test_matching_is_one_to_one_and_best_first():
    left = [shapely.box(0, 0, 10, 10), shapely.box(1, 0, 11, 10)]
    assert list(matches(left, [shapely.box(1, 0, 11, 10)], 0.5)) == [(1, 0)]
    assert covered_share(left, [shapely.box(0, 0, 5, 10)]).tolist() == [0.5, 0.4]


@given(st.recursive(st.integers() | st.floats() | st.none() | st.text(max_size=3), st.lists, max_leaves=12))
def test_any_coordinates_give_a_polygon_or_a_clear_error(coordinates):
    try:
        shape = parse_polygon(json.dumps({"type": "Polygon", "coordinates": coordinates}))
    except HubError:
        return
    assert shape.geom_type == "Polygon"
