"""Going through a PBF file of any size in the same memory.

osmium is given a few blocks at a time. Where the nodes lie is kept in a file, mapped afresh for each run of
blocks. Ways come back as OPL, osmium's text format, which is split into arrays: a Python object for each
would cost more than everything else.
"""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import osmium
import psutil

from hub.files import require_room
from hub.footprints.osm import blocks
from hub.footprints.osm.files import writing
from hub.progress import Progress

# A block has up to 8,000 objects. Runs of nodes may be longer, since nothing is made of them.
NODE_BLOCKS, WAY_BLOCKS = 48, 3
# An entry of osmium's sparse_file_array. It fills spare room with entries whose id is 0.
NODE = np.dtype([("id", "u8"), ("place", "u8")])
OPL = "opl,add_metadata=false,locations_on_ways=true"
# osmium's filter has a bit for every id near one that it is given: 250 MB at most, up to here.
HIGHEST_FILTERED = 2_000_000_000
ESCAPE = re.compile("%([0-9a-f]+)%")
NODES_AS_ROWS = bytes.maketrans(b"N,xy", b"\n\n  ")


@dataclass(frozen=True)
class Ways:
    ids: np.ndarray
    tags: np.ndarray
    """As text, for `parse_tags`."""
    sizes: np.ndarray
    nodes: np.ndarray
    """Their ids, way after way."""
    corners: np.ndarray
    """Their longitude and latitude, or NaN if the file lacks them."""

    @functools.cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @functools.cached_property
    def bounds(self) -> np.ndarray:
        return np.hstack([each.reduceat(self.corners, self.starts) for each in (np.fmin, np.fmax)])

    @functools.cached_property
    def firsts(self) -> np.ndarray:
        return self.corners[self.starts]

    def any(self, of_nodes: np.ndarray) -> np.ndarray:
        """For each way, whether this holds of any of its nodes."""
        return np.logical_or.reduceat(of_nodes, self.starts)

    def where(self, wanted: np.ndarray) -> Self:
        if wanted.all():
            return self
        theirs = np.repeat(wanted, self.sizes)
        return type(self)(
            self.ids[wanted], self.tags[wanted], self.sizes[wanted], self.nodes[theirs], self.corners[theirs]
        )


def parse_tags(text: str) -> dict[str, str]:
    pairs = (each.partition("=") for each in text.split(",") if each)
    return {_unescaped(key): _unescaped(value) for key, _sign, value in pairs}


def some_tags(texts: np.ndarray, is_wanted: Callable[[str], bool]) -> list[dict[str, str]]:
    """Those that come out alike share one dictionary."""
    is_kept, parsed = functools.cache(lambda key: is_wanted(_unescaped(key))), functools.cache(parse_tags)
    found = {
        text: parsed(",".join([tag for tag in text.split(",") if is_kept(tag.partition("=")[0])]))
        for text in set(texts)
    }
    return [found[text] for text in texts]


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "%" in text else text


class Stream:
    """Call `read_nodes`, and then `ways`. Its working files go in the folder."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self.folder = path, folder
        self.places = folder / "places"
        self.node_count = 0
        self.pool = osmium.io.ThreadPool(2)

    def read_nodes(
        self, on_relation: Callable[[osmium.osm.Relation], None] | None, progress: Progress
    ) -> None:
        """Note where each node is, and pass on each multipolygon if they are wanted."""
        entities, kinds, handlers = osmium.osm.NODE, blocks.NODES, list[object]()
        if on_relation:
            entities, kinds = entities | osmium.osm.RELATION, kinds + blocks.RELATIONS
            types = osmium.filter.TagFilter(("type", "multipolygon"), ("type", "boundary"))
            handlers = [
                osmium.filter.EntityFilter(osmium.osm.RELATION),
                types,
                SimpleNamespace(relation=on_relation),
            ]
        is_sorted = True
        for reader in self._readers(entities, blocks.runs(self.path, kinds, NODE_BLOCKS, progress)):
            require_room(self.folder, 0)
            with self._locator() as locator:
                osmium.apply(reader, *locator, *handlers)
            is_sorted &= self._count_nodes()
        os.truncate(self.places, self.node_count * NODE.itemsize)
        if not is_sorted:
            table = np.memmap(self.places, NODE)
            table[:] = table[np.argsort(table["id"])]

    def _count_nodes(self) -> bool:
        """Tells whether those just added follow in order."""
        start = max(self.node_count - 1, 0)
        ids = np.fromfile(self.places, NODE, offset=start * NODE.itemsize)["id"]
        count = len(np.trim_zeros(ids, "b"))
        self.node_count = start + count
        return bool(np.all(np.diff(ids[:count].view(np.int64)) >= 0))

    def ways(self, key: str, also: np.ndarray, progress: Progress) -> Iterator[Ways]:
        """The ways with this tag or one of these ids."""
        filters = _either(key, also)
        path, text = self.folder / "ways.opl", b""
        for reader in self._readers(
            osmium.osm.WAY, blocks.runs(self.path, blocks.WAYS, WAY_BLOCKS, progress)
        ):
            with writing(path, OPL, bufsz=1 << 18, thread_pool=self.pool) as writer:
                # A file with no nodes may have their places on its ways, as Overpass's "out geom" does.
                with self._locator(is_needed=self.node_count > 0) as locator:
                    osmium.apply(reader, *locator, *filters, writer)
                # osmium's threads write this run while the one before is dealt with.
                yield from _parse_ways(text, key, also)
            text = path.read_bytes()
        yield from _parse_ways(text, key, also)

    def _readers(self, entities: Any, runs: Iterator[bytes]) -> Iterator[osmium.io.Reader]:
        """One for each run. Each is opened a turn early, so that it has unpacked its blocks by then."""
        opened = (
            (run, osmium.io.Reader(osmium.io.FileBuffer(run, "pbf"), entities, self.pool)) for run in runs
        )
        following = next(opened, None)
        try:
            while following:
                (_run, reader), following = following, None
                with reader:
                    following = next(opened, None)
                    yield reader
        finally:
            if following:
                following[1].close()

    @contextlib.contextmanager
    def _locator(self, is_needed: bool = True) -> Iterator[list[osmium.NodeLocationsForWays]]:
        if not is_needed:
            yield []
            return
        held = [osmium.NodeLocationsForWays(osmium.index.create_map(f"sparse_file_array,{self.places}"))]
        held[0].ignore_errors()
        try:
            yield held
        finally:
            held.clear()
            # osmium never closes the file.
            for each in psutil.Process().open_files():
                if each.path == str(self.places.resolve()):
                    os.close(each.fd)


def _either(key: str, ids: np.ndarray) -> list[object]:
    """Filters that spare osmium writing most other ways."""
    tagged, invert = osmium.filter.KeyFilter(key), osmium.filter.InvertFilter
    if not len(ids):
        return [tagged]
    if ids.min() < 0 or ids.max() > HIGHEST_FILTERED:
        return []
    return [invert(invert(tagged), invert(osmium.filter.IdFilter(ids.tolist())))]


def _parse_ways(text: bytes, key: str, also: np.ndarray) -> Iterator[Ways]:
    import pyarrow
    import pyarrow.compute as compute

    if not text:
        return
    rows = _split(text, id="string", tags="string", nodes="binary")
    ids = compute.utf8_slice_codeunits(rows["id"], 1).cast("int64").to_numpy()
    sizes = compute.count_substring(rows["nodes"], "n").to_numpy()
    # Many ways have the very same tags.
    tags = compute.utf8_slice_codeunits(rows["tags"], 1).combine_chunks().dictionary_encode()
    texts, which = tags.dictionary.to_numpy(zero_copy_only=False), tags.indices.to_numpy()
    given = "(^|,)" + "".join(f"({re.escape(each)}|%0*{ord(each):x}%)" for each in key) + "="
    yes, no = (compute.match_substring_regex(tags.dictionary, given + value) for value in ("", "no(,|$)"))
    has_key = compute.and_not(yes, no).to_numpy(zero_copy_only=False)[which]
    wanted = (has_key | np.isin(ids, also)) & (sizes > 0)
    if not wanted.any():
        return
    text = b"".join(rows["nodes"].filter(pyarrow.array(wanted)).to_numpy()).translate(NODES_AS_ROWS, b"n")
    nodes = _split(text, id="int64", x="double", y="double")
    corners = np.column_stack([nodes["x"].to_numpy(), nodes["y"].to_numpy()])
    yield Ways(ids[wanted], texts[which[wanted]], sizes[wanted], nodes["id"].to_numpy(), corners)


def _split(text: bytes, **columns: str) -> Any:
    import pyarrow
    from pyarrow import csv

    return csv.read_csv(
        pyarrow.py_buffer(text),
        csv.ReadOptions(column_names=list(columns), use_threads=False, block_size=len(text) + 1),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(column_types=columns),
    )
