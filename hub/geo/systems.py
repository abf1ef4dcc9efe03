"""From a file's coordinate system to longitude and latitude."""

import re
from typing import TYPE_CHECKING

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.plane import MAX_LATITUDE

if TYPE_CHECKING:
    from pyproj import CRS

LONLAT = ("EPSG:4326", "OGC:CRS84")
# A system may name a file of corrections. The usual ones have bare names, but PROJ would open any path.
NAMES_A_PATH = re.compile(
    r'((grids|init|file|model)\s*=\s*("[^"\]]{0,300}|[^\s\]]{0,300})'
    r"|(PARAMETERFILE|GEOIDMODEL|PROJ4_GRIDS)[^\]]{0,300})[/\\]",
    re.IGNORECASE,
)


def require_no_paths(definition: str, name: str) -> None:
    if NAMES_A_PATH.search(definition):
        raise _unknown_system(name)


def system_in(definition: str | None, name: str) -> "CRS | None":
    """None if it is WGS 84, or says nothing."""
    if not definition or definition in LONLAT:
        return None
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    require_no_paths(definition, name)
    try:
        system = CRS.from_user_input(definition)
    except CRSError as error:
        raise _unknown_system(name) from error
    require_no_paths(system.to_wkt(), name)
    return (
        None
        if system.is_engineering or system.to_2d().equals("OGC:CRS84", ignore_axis_order=True)
        else system
    )


def in_lonlat(shapes: np.ndarray, crs: "CRS | str | None", name: str) -> np.ndarray:
    system = system_in(crs, name) if isinstance(crs, str) else crs
    if system is not None:
        from pyproj import Transformer
        from pyproj.exceptions import ProjError

        try:
            transform = Transformer.from_crs(system, 4326, always_xy=True).transform
        except ProjError as error:
            raise _unknown_system(name) from error
        shapes = shapely.transform(shapes, transform, interleaved=False)
    lon, lat = np.abs(shapely.get_coordinates(shapes)).max(axis=0, initial=0)
    if lon <= MAX_LATITUDE < lat <= 180:
        raise swapped(name)
    if not (lon <= 360 and lat <= 90):
        raise (
            _unknown_system(name)
            if system is not None
            else HubError(
                _(
                    "%(file)s is not in longitude and latitude, and does not say which system it uses. "
                    "Save it again in WGS 84 (EPSG:4326)."
                )
                % {"file": name}
            )
        )
    return shapes


def swapped(name: str) -> HubError:
    text = _("In %(name)s, latitude and longitude look swapped. Longitude must come first.")
    return HubError(text % {"name": name})


def _unknown_system(name: str) -> HubError:
    text = _(
        "The coordinate system of %(file)s cannot be used, or does not fit its coordinates. "
        "Save it again in WGS 84 (EPSG:4326)."
    )
    return HubError(text % {"file": name})
