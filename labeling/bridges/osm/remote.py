"""Addresses that open things in JOSM and Rapid. The mapper's browser visits them, never the hub."""

import math
from urllib.parse import quote, urlencode

from hub.geo.plane import Bounds

# JOSM's remote control, on the mapper's own computer.
JOSM_URL = "http://127.0.0.1:8111"
RAPID_URL = "https://rapideditor.org/edit"
# Further out, Rapid shows no data.
LEAST_RAPID_ZOOM, MOST_RAPID_ZOOM = 16, 19


def _encoded(**parameters: object) -> str:
    return urlencode(parameters, quote_via=quote)


def _command(name: str, **parameters: object) -> str:
    """JOSM may take all that follows `url=` for the address, so callers put it last."""
    return f"{JOSM_URL}/{name}?{_encoded(**parameters)}"


def load(title: str, url: str) -> str:
    policies = {"upload_policy": "never", "download_policy": "never"}
    return _command("import", new_layer="true", layer_name=title, **policies, url=url)


def imagery(title: str, tiles: str, most_zoom: int) -> str:
    return _command("imagery", title=title, type="tms", max_zoom=most_zoom, url=tiles)


def zoom(bounds: Bounds) -> str:
    return _command("zoom", **dict(zip(("left", "bottom", "right", "top"), bounds, strict=True)))


def map_with_ai(feed: str) -> str:
    """With no box, the plugin asks for the ground that the mapper has downloaded from OpenStreetMap."""
    return _command("mapwithai", switch_layer="true", url=feed)


def rapid(bounds: Bounds, data: str, tiles: str, offset: tuple[float, float], source: str) -> str:
    """`offset` is how far east and north Rapid should move the imagery, in metres."""
    west, south, east, north = bounds
    fitting = math.log2(360 * 3 / max(east - west, north - south))
    level = min(max(fitting, LEAST_RAPID_ZOOM), MOST_RAPID_ZOOM)
    place = f"{level:.2f}/{(south + north) / 2:.6f}/{(west + east) / 2:.6f}"
    moved = ",".join(f"{metres + 0:g}" for metres in offset)
    view = _encoded(map=place, background=f"custom:{tiles}", offset=moved, source=source, data=data)
    return f"{RAPID_URL}#{view}"
