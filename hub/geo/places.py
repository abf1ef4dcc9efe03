"""An area from what someone typed or pasted: a point with a radius, a box, or a link to a map."""

import re
from urllib.parse import unquote

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.headings import degrees
from hub.geo.plane import MAX_LATITUDE
from hub.geo.polygons import repaired

CIRCLE_CORNERS = 64
NUMBER = r"[-+]?\d+(?:\.\d+)?"
# Latitude, then longitude. A link may have both a marker and the middle of the view; the marker comes first.
LINKS = [
    rf"mlat=({NUMBER})&mlon=({NUMBER})",
    rf"!3d({NUMBER})!4d({NUMBER})",
    rf"(?:^geo:|[?&](?:q|query|ll)=)({NUMBER}),[ +]?({NUMBER})",
    rf"map=[\d.]+/({NUMBER})/({NUMBER})",
    rf"@({NUMBER}),({NUMBER})",
]
# O is west in French and Spanish.
SIDES = "NSEWO"
BETWEEN = ",; \t\r\n\N{NO-BREAK SPACE}"


def parse_place(text: str, radius_km: float) -> shapely.Geometry:
    text = unquote(text).strip().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    links = (re.search(pattern, text) for pattern in LINKS)
    link = next(filter(None, links), None)
    numbers = [float(each) for each in link.groups()] if link else _numbers(text.upper())
    if len(numbers) == 2:
        return _circle(numbers[0], numbers[1], radius_km)
    if len(numbers) == 4:
        return _box(*numbers)
    raise HubError(_("That is not a place. Give its latitude and longitude, such as 27.63, 85.52, or a box."))


def _numbers(text: str) -> list[float]:
    """Latitude and longitude, or west, south, east and north. Nothing if the text holds anything else."""
    if "." not in text and re.search(r"[\s;]", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    if re.search(f"[{SIDES}]", text):
        return _by_compass(text)
    words = re.findall(r"[^\s,;()\[\]°]+", text)
    return [float(each) for each in words] if all(re.fullmatch(NUMBER, each) for each in words) else []


def _by_compass(text: str) -> list[float]:
    """Such as 27.63 N 85.52 E, or with minutes and seconds. The letters may come before the numbers."""
    text = text.strip(BETWEEN)
    halves = re.findall(f"[{SIDES}][^{SIDES}]*" if text[0] in SIDES else f"[^{SIDES}]*[{SIDES}]", text)
    found = {bool(re.search("[NS]", each)): degrees(each.strip(BETWEEN)) for each in halves}
    # A minus beside a letter may mean either side.
    if "".join(halves) != text or "-" in text or not len(halves) == len(found) == 2:
        return []
    return [] if np.isnan(list(found.values())).any() else [found[True], found[False]]


def _circle(latitude: float, longitude: float, radius_km: float) -> shapely.Geometry:
    from pyproj import Geod

    # A degree of latitude is never shorter than 110 km.
    if abs(latitude) + radius_km / 110 > MAX_LATITUDE or abs(longitude) > 180:
        raise HubError(_("Latitude comes first, between -85 and 85. Longitude is between -180 and 180."))
    bearings = np.linspace(360, 0, CIRCLE_CORNERS, endpoint=False)
    each = np.ones(CIRCLE_CORNERS)
    longitudes, latitudes, _back = Geod(ellps="WGS84").fwd(
        longitude * each, latitude * each, bearings, 1000 * radius_km * each
    )
    return repaired(shapely.Polygon(np.column_stack([longitudes, latitudes])))


def _box(west: float, south: float, east: float, north: float) -> shapely.Geometry:
    width = (east - west) % 360
    if not (
        max(abs(west), abs(east)) <= 180
        and 0 < width < 180
        and -MAX_LATITUDE <= south < north <= MAX_LATITUDE
    ):
        raise HubError(_("Give a box as west, south, east, north, such as 85.50, 27.62, 85.54, 27.65."))
    return repaired(shapely.box(west, south, east + 360 * (east < west), north))
