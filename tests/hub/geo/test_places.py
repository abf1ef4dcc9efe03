import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.errors import HubError
from hub.geo.places import parse_place
from hub.geo.plane import area_km2


@pytest.mark.parametrize(
    "text",
    [
        "-27.63, 85.52",
        " \N{MINUS SIGN}27.63 85.52 ",
        "(-27.63°,85.52°)",
        "-27,63; 85,52",
        "-27,63, 85,52",
        "27.63 S, 85.52 E",
        "85.52e 27.63s",
        "S 27.63 E 85.52",
        "27°37'48\"S 85°31'12.0\"E",
        "S27° 37,8' E85° 31,2'",
        "geo:-27.63,85.52?z=15",
        "https://www.openstreetmap.org/#map=15/-27.63/85.52&layers=H",
        "https://www.openstreetmap.org/?mlat=-27.63&mlon=85.52#map=5/1/2",
        "https://www.google.com/maps/@-27.63,85.52,15z",
        "https://www.google.com/maps/place/X/@1.5,2.5,17z/data=!3m1!8m2!3d-27.63!4d85.52",
        "https://www.google.com/maps/search/?api=1&query=-27.63%2C85.52",
    ],
)
def test_a_point_as_people_write_and_paste_it(text):
    assert parse_place(text, 1).centroid.coords[0] == pytest.approx((85.52, -27.63), abs=1e-4)


def test_a_box_may_cross_the_antimeridian():
    assert parse_place("[85.5, 27.6, 85.6, 27.7]", 1).equals(shapely.box(85.5, 27.6, 85.6, 27.7))
    assert parse_place("179,-17,-179,-16", 1).area == pytest.approx(2)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Banepa", "not a place"),
        ("27.63", "not a place"),
        ("27,63 N", "not a place"),
        ("27 N 85 S", "not a place"),
        ("27°75' N 85 E", "not a place"),
        ("-27 S 85 E", "not a place"),
        ("nan, inf", "not a place"),
        ("https://maps.app.goo.gl/1a2b", "not a place"),
        ("85.52, 27.63", "Latitude comes first"),
        ("27.6, 85.5, 27.7, 85.6", "west, south, east, north"),
        ("85.6, 27.6, 85.5, 27.7", "west, south, east, north"),
    ],
)
def test_what_is_no_place_is_refused_with_the_remedy(text, reason):
    with pytest.raises(HubError, match=reason):
        parse_place(text, 1)


@settings(max_examples=40)
@given(st.floats(-80, 80), st.floats(-180, 180), st.floats(0.01, 100))
def test_a_radius_is_true_everywhere(latitude, longitude, radius):
    circle = parse_place(f"{latitude:.6f}, {longitude:.6f}", radius)
    assert circle.is_valid
    assert area_km2(circle) == pytest.approx(3.14 * radius**2, rel=0.01)


@given(st.text("0123456789.,;- °'NSEWx", max_size=16))
def test_any_text_gives_an_area_or_a_sentence(text):
    try:
        area = parse_place(text, 1)
    except HubError:
        return
    assert area.is_valid
    assert area.area > 0
