"""OpenStreetMap's files: telling them by their content, and turning XML into PBF."""

import bz2
import contextlib
import ctypes
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any
from xml.parsers import expat

import osmium
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import require_file, require_room, scratch_folder
from hub.progress import Progress

SUFFIXES = (".osm", ".pbf", ".osm.gz", ".osm.bz2")
MOST_GIGABYTES = 10
# osmium takes no negative ids, which editors give to objects not yet uploaded. They are moved up here.
UNSAVED = 2**40
FAULTS = (
    RuntimeError,
    ValueError,
    LookupError,
    EOFError,
    zlib.error,
    expat.ExpatError,
    osmium.InvalidLocationError,
)
EDITED = (b'id="-', b"id='-", b" action=", b'visible="false"')
# Overpass answers 200, sends what it has, and then says so.
GAVE_UP = re.compile(rb"<remark>\s*runtime error: ([^<]{0,200})")
PLAIN_PBF = "pbf,pbf_compression=none,add_metadata=false,locations_on_ways=true"
PIECE_BYTES = 1 << 20


class Unfinished(HubError):
    """A reply that Overpass broke off."""


def is_osm(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES) or _format(path) == "pbf" or b"<osm " in _start(path)


def _start(path: Path) -> bytes:
    require_file(path)
    with path.open("rb") as file:
        return file.read(300)


def _format(path: Path) -> str:
    start = _start(path)
    if b"OSMHeader" in start[:20]:
        return "pbf"
    return {b"\x1f\x8b": "osm.gz", b"BZ": "osm.bz2"}.get(start[:2], "osm")


def _opened(path: Path) -> IO[bytes]:
    opener: Any = {"osm.gz": gzip.open, "osm.bz2": bz2.open}.get(_format(path), open)
    return opener(path, "rb")


def _objects(path: Path) -> osmium.FileProcessor:
    # osmium would take a name that starts like a URL for one, so the path is absolute.
    return osmium.FileProcessor(osmium.io.File(str(path.resolve()), _format(path)))


@contextlib.contextmanager
def writing(path: Path, form: str, **options: Any) -> Iterator[osmium.SimpleWriter]:
    writer = osmium.SimpleWriter(osmium.io.File(str(path), form), overwrite=True, **options)
    try:
        yield writer
    finally:
        try:
            writer.close()
        except Exception:
            # One that has failed, as on text that is not UTF-8, aborts the process if it is ever freed.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(writer))
            raise


@contextlib.contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise _unreadable(name) from error


def _unreadable(name: str) -> HubError:
    text = _(
        "%(file)s could not be read as OpenStreetMap data: it is damaged, cut short or something else. "
        "Download it again, as .osm.pbf or .osm."
    )
    return HubError(text % {"file": name})


def _require_small(name: str, size: int) -> None:
    if size > MOST_GIGABYTES * 1e9:
        text = _("%(file)s holds more than %(most)s GB. Download a smaller region's extract, as .osm.pbf.")
        raise HubError(text % {"file": name, "most": MOST_GIGABYTES})


def as_pbf(paths: Sequence[Path], folder: Path, progress: Progress) -> Path:
    """One PBF file with the objects of all these, in any order. If need be, it is made in the folder."""
    for path in paths:
        require_file(path)
        _require_small(path.name, path.stat().st_size)
    if len(paths) == 1 and _format(paths[0]) == "pbf":
        return paths[0]
    with writing(folder / "all.pbf", PLAIN_PBF) as writer:
        for path in paths:
            with in_order(path) if check_xml(path) else contextlib.nullcontext(path) as source:
                # Only tagged objects come out of osmium: enough to notice that the job was cancelled.
                tagged = _objects(source).with_filter(writer).with_filter(osmium.filter.EmptyTagFilter())
                for count, _item in enumerate(tagged):
                    if count % 20_000 == 0:
                        progress(0, f"Reading {path.name}")
                        require_room(folder, 0)
    return folder / "all.pbf"


def check_xml(path: Path) -> bool:
    """Refuse one that is too large or unfinished, and tell whether an editor has changed it."""
    size, text, is_edited = 0, b"", False
    try:
        with _opened(path) as file:
            while piece := file.read(PIECE_BYTES):
                size, text = size + len(piece), text[-300:] + piece
                _require_small(path.name, size)
                is_edited = is_edited or any(mark in text for mark in EDITED)
                if remark := GAVE_UP.search(text):
                    sentence = _("Overpass did not finish %(file)s: %(cause)s. Ask it for a smaller area.")
                    cause = remark[1].decode(errors="replace").replace("&quot;", '"').strip(" .\n")
                    raise Unfinished(sentence % {"file": path.name, "cause": cause}, cause=cause)
    except OSError as error:
        raise _unreadable(path.name) from error
    return is_edited


@contextlib.contextmanager
def in_order(path: Path) -> Iterator[Path]:
    """A sorted PBF copy of what an editor saved, less what was deleted in it."""
    deleted = _deleted_in_editor(path)
    with scratch_folder() as folder:
        unsorted, ordered = folder / "unsorted.pbf", folder / "sorted.pbf"
        with writing(unsorted, "pbf") as writer:
            for item in _objects(path):
                if getattr(item, "visible", False) and (item.type_str(), item.id) not in deleted:
                    writer.add(_with_positive_ids(item))
        sorter = osmium.MergeInputReader()
        sorter.add_file(str(unsorted))
        with writing(ordered, "pbf") as writer:
            sorter.apply(writer)
        yield ordered


def _with_positive_ids(item: Any) -> Any:
    def moved(number: int) -> int:
        return number if number > 0 else UNSAVED - number

    if item.is_node():
        return item if item.id > 0 else item.replace(id=moved(item.id))
    if item.is_way():
        return item.replace(id=moved(item.id), nodes=[moved(node.ref) for node in item.nodes])
    return item.replace(id=moved(item.id), members=[(m.type, moved(m.ref), m.role) for m in item.members])


def _deleted_in_editor(path: Path) -> set[tuple[str, int]]:
    """JOSM keeps deleted objects in the file, with a mark that osmium does not read."""
    deleted = set()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if attributes.get("action") == "delete":
            deleted.add((tag[0], int(attributes.get("id", 0))))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with _opened(path) as file:
        parser.ParseFile(file)
    return deleted
