"""Areas from an OpenStreetMap file."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import osmium
import shapely

from hub.errors import HubError
from hub.files import require_file
from hub.geo.polygons import repaired

SUFFIXES = (".osm", ".pbf", ".osm.gz", ".osm.bz2")


def is_osm(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def read_areas(
    path: Path, key: str, notes: Counter[str]
) -> Iterator[tuple[str, shapely.Geometry, dict[str, str]]]:
    """The identifier, shape and tags of each closed way and multipolygon that has this tag."""
    require_file(path)
    suffix = next(suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix))
    tagged = osmium.filter.KeyFilter(key)
    source = osmium.FileProcessor(osmium.io.File(str(path.resolve()), suffix[1:]))
    # This index takes nodes in any order, as JOSM and Overpass write them.
    source.with_locations("sparse_mem_map" if suffix == ".osm" else "flex_mem").with_areas(tagged)
    source.with_filter(osmium.filter.EntityFilter(osmium.osm.AREA | osmium.osm.WAY)).with_filter(tagged)
    factory = osmium.geom.WKBFactory()
    unbuilt: set[str] = set()
    built: set[str] = set()
    try:
        for item in source:
            if item.tags[key] == "no":
                continue
            if not isinstance(item, osmium.osm.Area):
                unbuilt.add(f"way/{item.id}")
                continue
            name = f"{'way' if item.from_way() else 'relation'}/{item.orig_id()}"
            if item.num_rings()[0] == 0:
                unbuilt.add(name)
                continue
            built.add(name)
            yield name, repaired(shapely.from_wkb(factory.create_multipolygon(item))), dict(item.tags)
    except RuntimeError as error:
        raise HubError(f"{path.name} could not be read as OpenStreetMap data: {error}.") from error
    notes["skipped: not closed, crossing itself or missing nodes"] += len(unbuilt - built)
