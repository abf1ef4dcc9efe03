"""Telling a vector file's format by its content, and looking into zips."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from django.utils.translation import gettext as _

from hub.archives import open_zip, unpacked
from hub.errors import HubError
from hub.files import require_file
from hub.geo.formats import gdal, layer
from hub.geo.formats.geojson import read_geojson
from hub.geo.formats.geoparquet import read_geoparquet
from hub.geo.formats.kml import read_kml
from hub.geo.formats.layer import Layer, Tally, other_format, unreadable
from hub.geo.formats.table import read_placed_table
from hub.tables import encoding_of

TABLES = (".csv", ".tsv", ".txt", ".xlsx")
# In a zip, the first of these groups that it has is read. Tables and JSON beside maps tend to describe them.
MEMBERS = [
    (".shp", ".gpkg", ".geojson", ".geojsonl", ".kml", ".kmz", ".fgb", ".parquet", ".geoparquet"),
    (".json",),
    (".csv", ".tsv", ".xlsx"),
]
# A zip may hold a KMZ or a workbook, which are zips too.
DEEPEST = 2
DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["']((?:iso-8859|windows)-[0-9]{1,4})["']""", re.IGNORECASE)


def layers_in(path: Path) -> list[tuple[str, Layer]]:
    """Each with the name of the file that held it."""
    require_file(path)
    return list(_layers(path, path.name, Tally(path.name), 0))


def _layers(path: Path, name: str, tally: Tally, depth: int) -> Iterator[tuple[str, Layer]]:
    tally.add(size=path.stat().st_size, layers=1)
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith(b"PK") and not _is_workbook(path, start) and depth < DEEPEST:
        yield from _in_zip(path, name, tally, depth)
    else:
        yield from ((name, each) for each in _in_file(path, start, name, tally))


def _is_workbook(path: Path, start: bytes) -> bool:
    """Or a table that happens to start like a zip."""
    if start[2:4] not in (b"\3\4", b"\5\6") or (
        path.suffix.lower() == ".xlsx" and not zipfile.is_zipfile(path)
    ):
        return True
    with open_zip(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _in_zip(path: Path, name: str, tally: Tally, depth: int) -> Iterator[tuple[str, Layer]]:
    for suffixes in MEMBERS:
        room = layer.MOST_MEGABYTES * 1_000_000
        with unpacked(path, [*suffixes, *gdal.SIDECARS], room) as files:
            if members := [each for each in files if each.suffix.lower() in suffixes]:
                for member in members:
                    require_file(member)
                    is_kmz = len(members) == 1 and member.name == "doc.kml"
                    yield from _layers(member, name if is_kmz else member.name, tally, depth + 1)
                return
    text = _("%(file)s holds no Shapefile, GeoJSON, KML, GeoPackage, GeoParquet or table.")
    raise HubError(text % {"file": name})


def _in_file(path: Path, start: bytes, name: str, tally: Tally) -> Iterator[Layer]:
    if start.startswith(gdal.SHAPEFILE_START):
        return gdal.read_shapefile(path, name, tally)
    if start.startswith(gdal.GEOPACKAGE_START):
        return gdal.read_geopackage(path, name, tally)
    if start.startswith(gdal.FLATGEOBUF_STARTS):
        return gdal.read_flatgeobuf(path, name, tally)
    if start.startswith(b"PAR1"):
        return read_geoparquet(path, name, tally)
    # Whatever its encoding, and whatever marks come before it.
    first = start.translate(None, b"\0\xef\xbb\xbf\xfe\xff\x1e \t\r\n")[:2]
    if first[:1] in (b"{", b"<") or first in (b"[{", b"[]"):
        return (read_kml if first[:1] == b"<" else read_geojson)(_text(path, name), name, tally)
    if start.startswith(b"PK\3\4") or path.suffix.lower() in TABLES:
        return read_placed_table(path, name, tally)
    raise other_format(name)


def _text(path: Path, name: str) -> str:
    data = path.read_bytes()
    declared = DECLARED.match(data)
    try:
        return data.decode(declared[1].decode() if declared else encoding_of(data) or "utf-8")
    except (UnicodeError, LookupError) as error:
        raise unreadable(name) from error
