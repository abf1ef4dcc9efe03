from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Geod

from hub.attachments.attaching import attach
from hub.attachments.kinds.approach import closest_approach
from hub.attachments.kinds.storms import read_storms
from hub.errors import HubError
from hub.progress import silent
from tests.hub.attachments.files import beside, columns, hurdat, written

EARTH = Geod(ellps="WGS84")
IBTRACS = """\
SID,SEASON,NAME,ISO_TIME,LAT,LON,WMO_WIND,WMO_PRES,WMO_AGENCY,TRACK_TYPE,USA_ATCF_ID,USA_WIND,USA_PRES
 ,Year, , ,degrees_north,degrees_east,kts,mb, , , ,kts,mb
2016041S14170,2016,ONE:TWO,2016-02-20 00:00:00,-17.0,181.0,93,920,nadi,main,SH112016,150,
2016041S14170,2016,ONE:TWO,2016-02-20 03:00:00,-17.0,180.0, , , ,main,SH112016, ,
2016041S14170,2016,ONE:TWO,2016-02-20 03:00:00,-11.0,170.0, , , ,spur-merge, , ,
2016041S14170,2016,ONE:TWO,2016-02-20 06:00:00,-17.0,179.0,93,940,nadi,main,SH112016,130,
2017001S10100,2017,UNNAMED,2017-01-01 00:00:00,-10.0,100.0,93, ,bom,main, , ,
2017001S10100,2017,UNNAMED,2017-01-01 06:00:00,-11.0,100.0,46.5, ,bom,main, , ,
"""


@settings(max_examples=30)
@given(
    st.sampled_from([179.9, -180, -85, 0]),
    st.floats(-60, 60),
    st.floats(0, 360),
    st.floats(0.05, 0.95),
    st.floats(1, 300),
    st.booleans(),
)
def test_a_place_abeam_of_a_track_gets_the_storm_as_it_passes(lon, lat, course, share, km, is_right):
    end = EARTH.fwd(lon, lat, course, 200_000)[:2]
    *eye, back = EARTH.fwd(lon, lat, course, 200_000 * share)
    place = EARTH.fwd(*eye, back + (-90 if is_right else 90), km * 1000)[:2]
    # The storm stands still at first.
    fixes = np.array([[0, lon, lat, 90, 960], [1, lon, lat, 100, 950], [2, *end, 140, 910]])
    near = closest_approach(fixes, np.array([place]))
    assert near.km[0] == pytest.approx(km, rel=1e-3, abs=0.01)
    assert (near.wind[0], near.pressure[0]) == pytest.approx((100 + 40 * share, 950 - 40 * share), abs=0.5)
    assert near.is_right[0] == is_right


def test_ibtracs_takes_one_agency_and_fills_its_blanks(tmp_path):
    first, second = read_storms(written(tmp_path / "ibtracs.csv", IBTRACS))
    assert (first.ids, first.year, first.fault) == (["2016041S14170", "SH112016"], 2016, "")
    assert first.fixes[:, 1:].tolist() == [[181, -17, 150, 920], [180, -17, 140, 930], [179, -17, 130, 940]]
    assert second.fixes[:, 3] == pytest.approx([100, 50])
    assert np.isnan(second.fixes[:, 4]).all()
    near = closest_approach(first.fixes, np.array([[-179.5, -17.5]]))
    assert (near.km[0], near.wind[0], near.is_right[0]) == (
        pytest.approx(55.3, abs=0.1),
        pytest.approx(145),
        False,
    )


def test_the_storm_is_chosen_by_place_and_date_or_by_name(street, tmp_path):
    lon, lat = beside(street, 0)

    def northwards(day, east):
        return [(day, 0, lon + east, lat - 1, 100, 950), (day, 6, lon + east, lat + 1, 120, -999)]

    text = hurdat(
        ("AL012018", "ANA", northwards(20180901, -0.3)),
        ("AL022018", "FAR", northwards(20180905, 20)),
        ("AL012020", "ANA", northwards(20200901, 0.3)),
    )
    file = written(tmp_path / "hurdat2.txt", text)
    for storm, cause in [
        ("", r"Ana 2018 \(AL012018\), \d+ km"),
        ("ana", "Ana 2020"),
        ("Bob", "has no storm Bob"),
    ]:
        with pytest.raises(HubError, match=cause):
            attach(street, "track", file, silent, storm=storm)

    street.layers.update(date=date(2018, 9, 3), date_is_assumed=False)
    assert "Ana 2018" in attach(street, "track", file, silent)[1]
    km = pytest.approx(EARTH.inv(lon, lat, lon - 0.3, lat)[2] / 1000, abs=0.02)
    found = columns(street)[0]
    assert abs(found.pop("storm_strong_side_km")) == km
    assert found == {
        "storm_distance_km": km,
        "storm_wind_kt": pytest.approx(110, abs=0.1),
        "storm_side": "right",
    }
    for storm in ("Hurricane Ana (2020)", "al012020"):
        attach(street, "track", file, silent, storm=storm)
        assert columns(street)[0]["storm_side"] == "left"

    with pytest.raises(HubError, match="comes from the attachment storm already"):
        attach(street, "track", file, silent, name="second")
    for broken, cause in [
        (text.replace(" 120,", " x,", 1), "line 3 is not"),
        (text.replace("  2,", "  3,", 1), "cut short"),
        ("id,wind\n1,2\n", "holds no storm track"),
    ]:
        with pytest.raises(HubError, match=cause):
            attach(street, "track", written(file, broken), silent, storm="Ana 2018")


def test_michael_at_landfall(shared):
    michael = read_storms(shared / "data/hazard/hurdat2.txt")[-1]
    near = closest_approach(michael.fixes, np.array([[-85.5, 30.0]]))
    assert (near.km[0], near.wind[0], near.pressure[0]) == pytest.approx((0, 140, 919), abs=0.01)
