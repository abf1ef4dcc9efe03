"""Areas and ways from an OpenStreetMap file."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.parsers import expat

import osmium
import shapely

from hub.errors import HubError
from hub.files import require_file
from hub.geo.polygons import repaired

SUFFIXES = (".osm", ".pbf", ".osm.gz", ".osm.bz2")
# osmium takes no negative ids, which editors give to objects not yet uploaded. They are moved up here.
UNSAVED = 2**50

Found = tuple[str | None, shapely.Geometry, dict[str, str]]


def is_osm(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def read_areas(path: Path, key: str, notes: Counter[str]) -> Iterator[Found]:
    """The name, shape and tags of each closed way and multipolygon with this tag. A new one has no name."""
    return _read(path, lambda file: _areas(file, key, notes))


def read_ways(path: Path, key: str, notes: Counter[str]) -> Iterator[Found]:
    """The name, line and tags of each way with this tag."""
    return _read(path, lambda file: _ways(file, key, notes))


def _read(path: Path, take: Callable[[osmium.io.File], Iterator[Found]]) -> Iterator[Found]:
    require_file(path)
    suffix = next(suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix))
    try:
        with in_order(path) if suffix == ".osm" else contextlib.nullcontext(path) as ordered:
            file = osmium.io.File(str(ordered.resolve()), "pbf" if suffix == ".osm" else suffix[1:])
            yield from take(file)
    except (RuntimeError, ValueError, expat.ExpatError, osmium.InvalidLocationError) as error:
        raise HubError(f"{path.name} could not be read as OpenStreetMap data: {error}.") from error


def _areas(file: osmium.io.File, key: str, notes: Counter[str]) -> Iterator[Found]:
    tagged = osmium.filter.KeyFilter(key)
    source = osmium.FileProcessor(file).with_areas(tagged)
    source.with_filter(osmium.filter.EntityFilter(osmium.osm.AREA | osmium.osm.WAY)).with_filter(tagged)
    factory = osmium.geom.WKBFactory()
    # A way comes once as itself and, if it makes one, once as an area.
    unbuilt: set[str] = set()
    for item in source:
        if item.tags[key] == "no":
            continue
        if not isinstance(item, osmium.osm.Area):
            unbuilt ^= {f"way/{item.id}"}
            continue
        name = f"{'way' if item.from_way() else 'relation'}/{item.orig_id()}"
        built = item.num_rings()[0] > 0
        if built == item.from_way():
            unbuilt ^= {name}
        if built:
            shape = repaired(shapely.from_wkb(factory.create_multipolygon(item)))
            yield name if item.orig_id() < UNSAVED else None, shape, dict(item.tags)
    notes["skipped: not closed, crossing itself or missing nodes"] += len(unbuilt)


def _ways(file: osmium.io.File, key: str, notes: Counter[str]) -> Iterator[Found]:
    source = osmium.FileProcessor(file).with_locations()
    source.with_filter(osmium.filter.EntityFilter(osmium.osm.WAY)).with_filter(osmium.filter.KeyFilter(key))
    for way in source:
        if not isinstance(way, osmium.osm.Way) or way.tags[key] == "no" or way.tags.get("area") == "yes":
            continue
        corners = [(node.lon, node.lat) for node in way.nodes if node.location.valid()]
        if len(corners) < len(way.nodes) or len(set(corners)) < 2:
            notes["skipped: missing nodes"] += 1
            continue
        yield f"way/{way.id}" if way.id < UNSAVED else None, shapely.LineString(corners), dict(way.tags)


@contextlib.contextmanager
def in_order(path: Path) -> Iterator[Path]:
    """A sorted PBF copy of an XML file. osmium needs an order that neither JOSM nor Overpass keeps."""
    deleted = _deleted_in_editor(path)
    with tempfile.TemporaryDirectory() as folder:
        unsorted, ordered = Path(folder, "unsorted.pbf"), Path(folder, "sorted.pbf")
        with osmium.SimpleWriter(unsorted) as writer:
            for item in osmium.FileProcessor(osmium.io.File(str(path.resolve()), "osm")):
                if getattr(item, "visible", False) and (item.type_str(), item.id) not in deleted:
                    writer.add(_with_positive_ids(item))
        sorter = osmium.MergeInputReader()
        sorter.add_file(str(unsorted))
        with osmium.SimpleWriter(ordered) as writer:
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
    with path.open("rb") as file:
        parser.ParseFile(file)
    return deleted
