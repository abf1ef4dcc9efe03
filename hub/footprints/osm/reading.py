"""The areas or the ways of an OpenStreetMap file that have one tag and touch one area."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely

from hub.files import scratch_folder
from hub.footprints.found import Account, Found
from hub.footprints.osm import rings
from hub.footprints.osm.files import UNSAVED, as_pbf, explained
from hub.footprints.osm.rings import Outline, Way
from hub.footprints.osm.stream import Relation, Stream, Ways, parse_tags
from hub.footprints.spool import Spool
from hub.geo.matching import as_array
from hub.geo.polygons import repaired
from hub.progress import Progress, stage

RELATIONS_AT_ONCE = 500


def read_osm(
    paths: Sequence[Path],
    name: str,
    key: str,
    as_lines: bool,
    area: shapely.Geometry,
    account: Account,
    progress: Progress,
) -> Iterator[Found]:
    """Several files may overlap, and are called by the one name."""
    shapely.prepare(area)
    with scratch_folder() as folder, explained(name):
        stream = Stream(as_pbf(paths, folder, progress), folder)
        stream.read_nodes(stage(progress, 0, 0.3))
        reader = _Reader(stream, key, area, account)
        yield from (reader.lines if as_lines else reader.areas)(stage(progress, 0.3, 1))


def _name(kind: str, number: int) -> str | None:
    return f"{kind}/{number}" if number < UNSAVED else None


class _Reader:
    def __init__(self, stream: Stream, key: str, area: shapely.Geometry, account: Account) -> None:
        self.stream, self.key, self.area, self.account = stream, key, area, account
        self.taken: list[np.ndarray] = []
        self.highest = 0
        # Ways that are no thing of their own, or have been dealt with.
        self.spoken_for: set[int] = set()

    def lines(self, progress: Progress) -> Iterator[Found]:
        for given in self.stream.ways(self.key, np.array([], int), progress):
            ways = self._near(given.where(np.array([",area=yes," not in f",{t}," for t in given.tags])))
            is_whole = ~ways.any(np.isnan(ways.corners[:, 0])) & (
                ways.bounds[:, :2] != ways.bounds[:, 2:]
            ).any(1)
            for number in ways.ids[~is_whole & self._touch(ways.bounds)].tolist():
                self.account.skip(_name("way", number), rings.MISSING)
            ways = ways.where(is_whole)
            yield self._inside(ways, _lines(shapely.linestrings, ways))

    def areas(self, progress: Progress) -> Iterator[Found]:
        """Plain rings are made in bulk. The rest wait on disk until every way has been seen."""
        members = _members(self._relations())
        with Spool[Ways]() as waiting:
            for given in self.stream.ways(self.key, members, stage(progress, 0, 0.9)):
                is_member = np.isin(given.ids, members)
                ways = self._near(given.where(~is_member))
                is_ring = _are_rings(ways)
                closed = ways.where(is_ring)
                shapes = shapely.polygons(_lines(shapely.linearrings, closed))
                is_valid = shapely.is_valid(shapes)
                for each in (given.where(is_member), ways.where(~is_ring), closed.where(~is_valid)):
                    if len(each.ids):
                        waiting.add(each)
                yield self._inside(closed.where(is_valid), shapes[is_valid])
            yield from self._multipolygons(waiting, stage(progress, 0.9, 1))
            yield from self._odd_ways(waiting)

    def _relations(self) -> Iterator[Relation]:
        seen = set()
        for number, tags, ways in self.stream.relations():
            if (
                ways
                and number not in seen
                and tags.get(self.key, "yes" if rings.is_bare(tags) else "no") != "no"
            ):
                seen.add(number)
                yield number, tags, ways

    def _touch(self, bounds: np.ndarray) -> np.ndarray:
        """Whether each box touches the area. One that lies nowhere does not."""
        return shapely.intersects(self.area, shapely.box(*bounds.T))

    def _near(self, ways: Ways) -> Ways:
        """Those whose bounds overlap the area's, and that have not come before."""
        west, south, east, north = self.area.bounds
        left, bottom, right, top = ways.bounds.T
        is_near = (left <= east) & (right >= west) & (bottom <= north) & (top >= south)
        self._leave_out(ways.bounds[~is_near])
        ways = ways.where(is_near)
        if np.any(np.diff(ways.ids, prepend=self.highest) <= 0):
            is_first = np.zeros(len(ways.ids), bool)
            is_first[np.unique(ways.ids, return_index=True)[1]] = True
            ways = ways.where(is_first & ~np.isin(ways.ids, np.concatenate([ways.ids[:0], *self.taken])))
        self.taken.append(ways.ids)
        self.highest = ways.ids.max(initial=self.highest)
        return ways

    def _inside(self, ways: Ways, shapes: np.ndarray) -> Found:
        is_inside = shapely.intersects(self.area, shapes)
        self.account.leave_out(shapes[~is_inside])
        names = [_name("way", number) for number in ways.ids[is_inside].tolist()]
        return Found(names, shapes[is_inside], list(map(functools.cache(parse_tags), ways.tags[is_inside])))

    def _multipolygons(self, waiting: Spool[Ways], progress: Progress) -> Iterator[Found]:
        is_near = self._near_relations(waiting)
        members = _members(itertools.compress(self._relations(), is_near))
        with Spool[Way]() as spool:
            places = {
                way.id: spool.add(way)
                for ways in waiting
                for way in _as_objects(ways.where(np.isin(ways.ids, members)))
            }
            relations = itertools.compress(self._relations(), is_near)
            while batch := list(itertools.islice(relations, RELATIONS_AT_ONCE)):
                progress(0, "Assembling multipolygons")
                outlines = []
                for number, tags, own in batch:
                    ways = [(spool[places[way]] if way in places else None, role) for way, role in own]
                    if outline := rings.with_tags(Outline("relation", number, tags, ways), self.key):
                        outlines.append(outline)
                        self.spoken_for |= rings.mere_rings(outline, self.key)
                yield self._built(outlines)

    def _near_relations(self, waiting: Spool[Ways]) -> list[bool]:
        """Whether the bounds of each relation's ways touch the area. Place 0 stands for a missing way."""
        ids, first = np.unique(np.concatenate([[0], *(each.ids for each in waiting)]), return_index=True)
        bounds = np.vstack([[np.nan] * 4, *(each.bounds for each in waiting)])[first]
        found, relations = list[bool](), self._relations()
        while batch := list(itertools.islice(relations, RELATIONS_AT_ONCE)):
            numbers = np.array([way for *_, own in batch for way, _role in own])
            at = np.searchsorted(ids, numbers).clip(max=len(ids) - 1)
            theirs, sizes = bounds[at * (ids[at] == numbers)], np.array([len(own) for *_, own in batch])
            starts = np.cumsum(sizes) - sizes
            boxes = np.hstack(
                [np.fmin.reduceat(theirs[:, :2], starts), np.fmax.reduceat(theirs[:, 2:], starts)]
            )
            is_near, has_key = self._touch(boxes), np.array([self.key in tags for _n, tags, _own in batch])
            self._leave_out(boxes[has_key & ~is_near])
            found += is_near.tolist()
        return found

    def _odd_ways(self, waiting: Spool[Ways]) -> Iterator[Found]:
        for given in waiting:
            is_tagged = np.array([parse_tags(each).get(self.key, "no") != "no" for each in given.tags])
            alone = given.where(is_tagged & [each not in self.spoken_for for each in given.ids.tolist()])
            self.spoken_for.update(alone.ids.tolist())
            is_near = self._touch(alone.bounds)
            self._leave_out(alone.bounds[~is_near])
            ways = {way.id: way for way in _as_objects(alone.where(is_near))}
            yield self._built([Outline("way", way.id, way.tags, [(way, "outer")]) for way in ways.values()])

    def _leave_out(self, bounds: np.ndarray) -> None:
        far = bounds[~np.isnan(bounds[:, 0]), :2]
        self.account.leave_out(shapely.points(far[:100]), len(far))
        self.account.notes[rings.MISSING] += len(bounds) - len(far)

    def _built(self, outlines: list[Outline]) -> Found:
        names, shapes, tags = [], [], []
        for outline, result in rings.assembled(outlines):
            name = _name(outline.kind, outline.id)
            if isinstance(result, str):
                self.account.skip(name, result)
            elif self.area.intersects(shape := repaired(result)):
                names.append(name)
                shapes.append(shape)
                tags.append(outline.tags)
            else:
                self.account.leave_out(as_array([shape]))
        return Found(names, as_array(shapes), tags)


def _are_rings(ways: Ways) -> np.ndarray:
    """Closed, complete, with no corner twice in a row, and not across the antimeridian."""
    lon, lat = ways.corners.T
    is_odd = np.isnan(lon)
    is_odd[1:] |= (lon[1:] == lon[:-1]) & (lat[1:] == lat[:-1])
    is_odd[ways.starts] = np.isnan(lon[ways.starts])
    is_closed = ways.nodes[ways.starts] == ways.nodes[ways.starts + ways.sizes - 1]
    return is_closed & (ways.sizes > 3) & ~ways.any(is_odd) & (ways.bounds[:, 2] - ways.bounds[:, 0] < 180)


def _lines(make: Callable[..., np.ndarray], ways: Ways) -> np.ndarray:
    if not len(ways.ids):
        return as_array([])
    return make(ways.corners, indices=np.repeat(np.arange(len(ways.ids)), ways.sizes))


def _members(relations: Iterable[Relation]) -> np.ndarray:
    return np.unique(np.fromiter((way for *_, own in relations for way, _role in own), int))


def _as_objects(ways: Ways) -> Iterator[Way]:
    nodes, corners = ways.nodes.tolist(), list(zip(*ways.corners.T.tolist(), strict=True))
    rows = zip(ways.ids.tolist(), ways.tags, ways.starts.tolist(), ways.sizes.tolist(), strict=True)
    for key, tags, start, size in rows:
        yield Way(key, parse_tags(tags), nodes[start : start + size], corners[start : start + size])
