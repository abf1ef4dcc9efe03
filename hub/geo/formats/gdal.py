"""Shapefiles, GeoPackages and FlatGeobuf, which GDAL reads.

GDAL picks a driver by a file's name and first bytes. So it gets only files that start as these formats do,
under plain names, in a folder with nothing else.
"""

import codecs
import contextlib
import re
import sqlite3
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import scratch_folder
from hub.geo.formats.layer import Layer, Tally, other_format, rows_of, unreadable
from hub.geo.systems import require_no_paths

SHAPEFILE_START, GEOPACKAGE_START = b"\0\0\x27\x0a", b"SQLite format 3\0"
FLATGEOBUF_STARTS = (b"fgb\3fgb\0", b"fgb\3fgb\1")
SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
# A .dbf with one of these marks does not say what its encoding is.
NO_LANGUAGE = (0, 87)
# What a GeoPackage may be made of. Other virtual tables can read files.
PLAIN_SQL = re.compile(
    r"CREATE ((TABLE|INDEX|UNIQUE INDEX|TRIGGER|VIEW)\b.*"
    r"""|VIRTUAL TABLE ("[^"]+"|'[^']+'|\w+) USING rtree ?\([^()]*\))""",
    re.IGNORECASE | re.DOTALL,
)
LONGEST_HEADER = 1 << 20


def read_shapefile(path: Path, name: str, tally: Tally) -> Iterator[Layer]:
    beside = (each for each in path.parent.iterdir() if each.stem.casefold() == path.stem.casefold())
    parts = {each.suffix.lower(): each for each in beside if each.suffix.lower() in SIDECARS} | {".shp": path}
    if ".shx" not in parts:
        text = _("%(file)s is only one part of a Shapefile. Zip it with its .shx, .dbf and .prj files.")
        raise HubError(text % {"file": name})
    tally.add(size=sum(each.stat().st_size for each in parts.values() if each != path))
    _require_whole(parts, name)
    with scratch_folder() as folder:
        for suffix in parts.keys() & {".shp", ".shx", ".dbf"}:
            (folder / f"layer{suffix}").symlink_to(parts[suffix].resolve())
        layer = _read(str(folder / "layer.shp"), None, "Shapefile", name, tally, encoding=_encoding(parts))
    layer.name, layer.crs = path.stem, _start(parts.get(".prj")).decode("utf-8-sig", "replace").strip()
    if not layer.crs:
        text = _("%(file)s has no .prj file, so its coordinates were taken for longitude and latitude.")
        layer.remarks.append(text % {"file": name})
    if ".dbf" not in parts:
        layer.remarks.append(_("%(file)s has no .dbf file, so its shapes have no columns.") % {"file": name})
    yield layer


def _start(path: Path | None, size: int = LONGEST_HEADER) -> bytes:
    if path is None:
        return b""
    with path.open("rb") as file:
        return file.read(size)


def _require_whole(parts: dict[str, Path], name: str) -> None:
    """GDAL gives what it can of one that is cut short."""
    for suffix in parts.keys() & {".shp", ".shx", ".dbf"}:
        start = _start(parts[suffix], 32).ljust(32, b"\xff")
        rows, header, row = struct.unpack_from("<IHH", start, 4)
        stated = header + rows * row if suffix == ".dbf" else 2 * int.from_bytes(start[24:28])
        if parts[suffix].stat().st_size < stated:
            raise unreadable(name)


def _encoding(parts: dict[str, Path]) -> str | None:
    """None leaves it to the mark in the .dbf."""
    stated = _start(parts.get(".cpg"), 50).decode("ascii", "ignore").strip().removeprefix("ANSI ")
    with contextlib.suppress(LookupError, ValueError):
        found = codecs.lookup(re.sub("^(?:ISO )?8859[-_]?", "iso8859-", stated).replace("65001", "utf-8"))
        return found.name.upper()
    data = _start(parts.get(".dbf"), 16 * LONGEST_HEADER)
    if not data or data[29] not in NO_LANGUAGE:
        return None
    records = data[int.from_bytes(data[8:10], "little") :]
    words = b" ".join({each for each in records.replace(b"\0", b" ").split() if not each.isascii()})
    # A writer may cut the last letter of a text in half, so UTF-8 need not fit everywhere.
    text = words.decode(errors="replace")
    is_utf8 = 2 * text.count("\ufffd") <= sum(not each.isascii() for each in text)
    return "UTF-8" if is_utf8 else "CP1252"


def read_geopackage(path: Path, name: str, tally: Tally) -> Iterator[Layer]:
    with scratch_folder() as folder:
        (link := folder / "layers.gpkg").symlink_to(path.resolve())
        tables, views = _tables_in(link, name)
        tally.add(layers=len(tables))
        layers = [_read(f"GPKG:{link}", each, "GeoPackage", name, tally) for each in tables]
    text = _(
        "In %(file)s, the layer %(layer)s is worked out from others, and was skipped. Export it as a layer."
    )
    remarks = [text % {"file": name, "layer": each} for each in views]
    if remarks and not layers:
        raise HubError(remarks[0])
    for layer in layers:
        layer.remarks, remarks = remarks, []
        yield layer


def _tables_in(path: Path, name: str) -> tuple[list[str], list[str]]:
    """The layers that hold their own rows, and the others. A view's query could run for ever."""
    try:
        with contextlib.closing(
            sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)
        ) as file:
            schema = dict(
                file.execute(
                    "SELECT lower(name), sql FROM sqlite_master WHERE sql NOT NULL AND type != 'trigger'"
                )
            )
            every = [sql for (sql,) in file.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL")]
            if "gpkg_contents" not in schema or not all(PLAIN_SQL.fullmatch(str(sql)) for sql in every):
                raise other_format(name)
            computed = {
                key
                for key, sql in schema.items()
                if sql[:11].upper() == "CREATE VIEW" or _generates(file, key)
            }
            if any(key.startswith(("gpkg", "rtree_")) for key in computed):
                raise other_format(name)
            for row in file.execute("SELECT * FROM gpkg_spatial_ref_sys"):
                require_no_paths(" ".join(map(str, row)), name)
            query = "SELECT table_name FROM gpkg_contents WHERE data_type = 'features'"
            layers = [str(each) for (each,) in file.execute(query)]
    except (sqlite3.Error, UnicodeError) as error:
        raise unreadable(name) from error
    plain = [each for each in layers if each.lower() in schema.keys() - computed]
    return plain, [each for each in layers if each not in plain]


def _generates(file: sqlite3.Connection, table: str) -> bool:
    return bool(file.execute("SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden = 2", [table]).fetchone())


def read_flatgeobuf(path: Path, name: str, tally: Tally) -> Iterator[Layer]:
    start = _start(path)
    size = int.from_bytes(start[8:12], "little")
    # So a zero byte comes early, which is where other drivers stop looking for their marks.
    if size > len(start) - 12:
        raise unreadable(name)
    require_no_paths(start[: 12 + size].decode("latin-1"), name)
    with scratch_folder() as folder:
        (link := folder / "layer.fgb").symlink_to(path.resolve())
        yield _read(str(link), None, "FlatGeobuf", name, tally)


def _read(source: str, layer: str | None, form: str, name: str, tally: Tally, **options: Any) -> Layer:
    import pyogrio
    from pyogrio import errors

    try:
        with warnings.catch_warnings(action="ignore"):
            info = pyogrio.read_info(source, layer, force_feature_count=True, **options)
            tally.add(shapes=info["features"])
            meta, ids, wkb, values = pyogrio.raw.read(
                source, layer, force_2d=True, datetime_as_string=True, return_fids=True, **options
            )
    except (errors.DataSourceError, errors.DataLayerError, ValueError, LookupError, OverflowError) as error:
        raise unreadable(name) from error
    if wkb is None or len(wkb) < info["features"]:
        raise unreadable(name)
    columns = {info["fid_column"]: ids.tolist()} if form == "GeoPackage" else {}
    for column, kind, each in zip(meta["fields"], meta["dtypes"], values, strict=True):
        # Whole numbers with a gap among them come as fractions, and the gap as NaN.
        has_gaps = kind.startswith("int") and each.dtype.kind == "f"
        columns[column] = [int(n) if n == n else None for n in each] if has_gaps else each.tolist()
    shapes = tally.counted(shapely.from_wkb(wkb, on_invalid="fix"))
    return Layer(form, shapes, rows_of(columns, len(wkb)), meta["crs"], layer or "")
