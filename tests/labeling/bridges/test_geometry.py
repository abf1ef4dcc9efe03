"""Any shape comes back from either format as it went."""

import contextlib
import json

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely.affinity import rotate, translate

from hub.errors import HubError
from hub.geo.plane import to_lonlat, to_plane
from labeling.bridges.handouts import Piece
from labeling.bridges.osm.reading import read_elements
from labeling.bridges.osm.writing import osm_xml
from labeling.bridges.returns import Returned, answer_from
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.regions import read_regions, regions_of

quick = settings(max_examples=20)
ROOF = shapely.box(85.5, 27.6, 85.5001, 27.6001)


@st.composite
def outlines(draw):
    """Cells of a turned grid, anywhere on Earth, so with holes, islands and several parts."""
    rings = [shapely.box(-side, -side, side, side) for side in draw(st.sets(st.integers(1, 9), min_size=1))]
    shape = shapely.Polygon()
    for ring in rings:
        shape ^= ring
    if draw(st.booleans()):
        shape |= shapely.Polygon([(12, 0), (draw(st.floats(14, 40)), 1), (13, draw(st.floats(3, 30)))])
    place = draw(st.floats(-1.9e7, 1.9e7)), draw(st.floats(-1.1e7, 1.1e7))
    return to_lonlat(translate(rotate(shape, draw(st.floats(0, 360))), *place))


@quick
@given(outlines(), st.floats(0.001, 2))
def test_through_label_studios_percentages(shape, resolution):
    piece, frame = Piece("footprint", 7, shape, "building", footprint=7), Frame.around([shape], resolution)
    regions = json.loads(json.dumps(list(regions_of([piece], frame))))
    assert max(frame.width, frame.height) <= 4096
    assert all(0 < each < 100 for region in regions for point in region["value"]["points"] for each in point)
    back = read_regions(regions, frame).shapes
    whole = to_plane(shapely.union_all([each.geometry for each in back]))
    assert shapely.hausdorff_distance(whole, to_plane(shape)) < 1e-3 * frame.pixel
    (drawn,) = answer_from(back, [piece], []).shapes
    assert (drawn.geometry, drawn.footprint) == (shape, 7)


@quick
@given(outlines(), st.text("a é<&\"'\n\x01\u202e屋", max_size=300))
def test_through_an_osm_file(tmp_path, shape, text):
    (tmp_path / "a.osm").write_bytes(osm_xml([(shape, {"building": "yes", "note": text})]))
    (element,) = read_elements(tmp_path / "a.osm")
    assert element.tags["building"] == "yes"
    assert not text.isprintable() or element.tags.get("note", "") == text[:255]
    (drawn,) = answer_from([Returned(element.area)], [Piece("label", 3, shape, "building")], []).shapes
    assert (drawn.geometry, drawn.label) == (shape, 3)


anything = st.recursive(
    st.none() | st.floats() | st.floats(0, 100) | st.text("a_1", max_size=3),
    lambda inner: st.lists(inner, max_size=5),
)
corners = st.lists(st.lists(st.sampled_from([0, 20, 50, 100.0]), min_size=2, max_size=2), max_size=7)
values = st.fixed_dictionaries(
    {"points": corners | anything, "polygonlabels": st.just(["Hole"]) | st.just([])}
)


@quick
@given(st.lists(st.fixed_dictionaries({"id": anything, "value": values | anything}), max_size=5))
def test_any_regions_give_valid_shapes(regions):
    assert all(each.geometry.is_valid for each in read_regions(regions, Frame.around([ROOF], 0.3)).shapes)


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path, data):
    body = osm_xml([(ROOF - ROOF.centroid.buffer(1e-5, 1), {"building": "yes"})])
    start, length = data.draw(st.integers(0, len(body))), data.draw(st.integers(0, 60))
    patch = data.draw(st.sampled_from([b"", b"9", b"-", b"\xff", b'"', b"e99", b' action="delete"']))
    (tmp_path / "a.osm").write_bytes(body[:start] + patch + body[start + length :])
    with contextlib.suppress(HubError):
        assert all(each.area is None or each.area.area >= 0 for each in read_elements(tmp_path / "a.osm"))


def test_a_copy_is_new_but_halves_keep_their_origin():
    piece = Piece("footprint", 7, ROOF, "building", footprint=7)
    halves = [ROOF & translate(ROOF, step, 0) for step in (5e-5, -5e-5)]
    shapes = [Returned(each, name=piece.name) for each in (translate(ROOF, 2e-4, 0), *halves)]
    assert [each.footprint for each in answer_from(shapes, [piece], []).shapes] == [None, 7, 7]


@pytest.mark.parametrize(("step", "gone"), [(1e-5, []), (1e-3, [7])])
def test_a_deleted_footprint_is_gone_unless_it_was_drawn_again(step, gone):
    piece = Piece("label", 3, ROOF, "building", footprint=7)
    assert answer_from([Returned(translate(ROOF, step, 0))], [piece], []).gone == gone
