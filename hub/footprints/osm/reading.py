"""The areas or the ways of an OpenStreetMap file that have one tag and touch one area."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import osmium
import shapely

from hub.files import scratch_folder
from hub.footprints.found import Account, Found, fingerprint, fingerprints
from hub.footprints.osm import rings
from hub.footprints.osm.files import UNSAVED, as_pbf, explained
from hub.footprints.osm.rings import Outline, Way
from hub.footprints.osm.stream import Stream, Ways, parse_tags, some_tags
from hub.footprints.spool import Spool
from hub.geo.bulk import Packed
from hub.geo.matching import as_array
from hub.geo.polygons import repaired
from hub.progress import Progress, stage

RELATIONS_AT_ONCE = 500
# In square degrees: about a square decimetre, and far above any rounding.
LEAST_TURN = 1e-12


# A multipolygon's id and tags, and the id and role of each of its ways.
Relation = tuple[int, dict[str, str], list[tuple[int, str]]]


@dataclass(frozen=True)
class Wanted:
    key: str
    as_lines: bool
    area: shapely.Geometry
    keeps: Callable[[str], bool]
    """Whether a tag of this name is needed. Others may be left out."""


def read_osm(
    paths: Sequence[Path], name: str, wanted: Wanted, account: Account, progress: Progress
) -> Iterator[Found]:
    """Several files may overlap, and are called by the one name."""
    shapely.prepare(wanted.area)
    with scratch_folder() as folder, Spool[Relation]() as relations, explained(name):
        stream = Stream(as_pbf(paths, folder, progress), folder)
        reader = _Reader(stream, relations, wanted, account)
        stream.read_nodes(None if wanted.as_lines else reader.note_relation, stage(progress, 0, 0.3))
        yield from (reader.lines if wanted.as_lines else reader.areas)(stage(progress, 0.3, 1))


def _name(kind: str, number: int) -> str | None:
    return f"{kind}/{number}" if number < UNSAVED else None


class _Reader:
    def __init__(self, stream: Stream, relations: Spool[Relation], wanted: Wanted, account: Account) -> None:
        self.stream, self.relations, self.wanted, self.account = stream, relations, wanted, account
        self.key, self.area = wanted.key, wanted.area
        self.taken: list[np.ndarray] = []
        self.highest = 0
        self.noted: set[int] = set()
        # Ways that are no thing of their own, or have been dealt with.
        self.spoken_for: set[int] = set()

    def note_relation(self, relation: osmium.osm.Relation) -> None:
        if relation.id in self.noted:
            return
        value, count = relation.tags.get(self.key), len(relation.tags)
        # Running off the end of one of osmium's lists costs more than reading it.
        if value == "no" or not (
            value or rings.is_bare(tag.k for tag in itertools.islice(relation.tags, count))
        ):
            return
        members = itertools.islice(relation.members, len(relation.members))
        if ways := [(each.ref, each.role) for each in members if each.type == "w"]:
            tags = {tag.k: tag.v for tag in itertools.islice(relation.tags, count) if tag.k != "type"}
            self.relations.add((relation.id, tags, ways))
            self.noted.add(relation.id)

    def lines(self, progress: Progress) -> Iterator[Found]:
        for given in self.stream.ways(self.key, np.array([], int), progress):
            ways = self._near(given.where(np.array([",area=yes," not in f",{t}," for t in given.tags])))
            has_length = (ways.bounds[:, :2] != ways.bounds[:, 2:]).any(axis=1)
            is_whole = has_length & ~ways.any(np.isnan(ways.corners[:, 0]))
            for number in ways.ids[~is_whole][self._touch(ways.bounds[~is_whole])].tolist():
                self.account.skip(_name("way", number), rings.MISSING)
            yield self._inside(ways.where(is_whole))

    def areas(self, progress: Progress) -> Iterator[Found]:
        """Plain rings are made in bulk. The rest wait on disk until every way has been seen."""
        members = _members(self.relations)
        with Spool[Ways]() as waiting:
            for given in self.stream.ways(self.key, members, stage(progress, 0, 0.9)):
                is_member = np.isin(given.ids, members)
                ways = self._near(given.where(~is_member))
                is_plain = _are_plain_rings(ways)
                for each in (given.where(is_member), ways.where(~is_plain)):
                    if len(each.ids):
                        waiting.add(each)
                yield self._inside(ways.where(is_plain))
            yield from self._multipolygons(waiting, stage(progress, 0.9, 1))
            yield from self._odd_ways(waiting)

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

    def _inside(self, ways: Ways) -> Found:
        """A way's first corner nearly always settles it."""
        as_rings = not self.wanted.as_lines
        is_inside = shapely.intersects_xy(self.area, *ways.firsts.T)
        doubtful = _packed(ways.where(~is_inside), as_rings).shapes()
        is_inside[~is_inside] = reach_in = shapely.intersects(self.area, doubtful)
        self.account.leave_out(doubtful[~reach_in])
        ways = ways.where(is_inside)
        names, shapes = [f"way/{number}" for number in ways.ids.tolist()], _packed(ways, as_rings)
        new = np.flatnonzero(ways.ids >= UNSAVED).tolist()
        for at, name in zip(new, fingerprints(shapes.only(new).shapes()), strict=True):
            names[at] = name
        return Found(names, shapes, some_tags(ways.tags, self.wanted.keeps))

    def _multipolygons(self, waiting: Spool[Ways], progress: Progress) -> Iterator[Found]:
        is_near = self._near_relations(waiting)
        members = _members(itertools.compress(self.relations, is_near))
        with Spool[Way]() as spool:
            places = {
                way.id: spool.add(way)
                for ways in waiting
                for way in _as_objects(ways.where(np.isin(ways.ids, members)))
            }
            relations = itertools.compress(self.relations, is_near)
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
        found, relations = list[bool](), iter(self.relations)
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
                names.append(name or fingerprint(shape))
                shapes.append(shape)
                tags.append(outline.tags)
            else:
                self.account.leave_out(as_array([shape]))
        return Found(names, Packed.of(as_array(shapes)), tags)


def _packed(ways: Ways, as_rings: bool) -> Packed:
    return Packed.of_paths(ways.corners, ways.sizes, ways.bounds, as_rings)


def _are_plain_rings(ways: Ways) -> np.ndarray:
    """Closed, complete and valid, with no corner twice in a row, and not across the antimeridian."""
    places = ways.corners @ (1, 1j)
    steps = np.diff(places, prepend=0)
    steps[ways.starts] = 1
    is_closed = ways.nodes[ways.starts] == ways.nodes[ways.starts + ways.sizes - 1]
    is_plain = is_closed & (ways.sizes > 3) & ~ways.any(np.isnan(places) | (steps == 0))
    is_plain &= ways.bounds[:, 2] - ways.bounds[:, 0] < 180
    # Most have four corners. If they all turn one way, it cannot cross itself.
    is_doubtful = is_plain.copy()
    four = np.flatnonzero(is_plain & (ways.sizes == 5))
    sides = steps[ways.starts[four, None] + np.arange(1, 5)]
    turns = (sides.conj() * np.roll(sides, 1, axis=1)).imag
    is_doubtful[four] = (turns.min(axis=1) < LEAST_TURN) & (turns.max(axis=1) > -LEAST_TURN)
    is_plain[is_doubtful] = shapely.is_valid(_packed(ways.where(is_doubtful), as_rings=True).shapes())
    return is_plain


def _members(relations: Iterable[Relation]) -> np.ndarray:
    return np.unique(np.fromiter((way for *_, own in relations for way, _role in own), int))


def _as_objects(ways: Ways) -> Iterator[Way]:
    nodes, corners = ways.nodes.tolist(), list(zip(*ways.corners.T.tolist(), strict=True))
    rows = zip(ways.ids.tolist(), ways.tags, ways.starts.tolist(), ways.sizes.tolist(), strict=True)
    for key, tags, start, size in rows:
        yield Way(key, parse_tags(tags), nodes[start : start + size], corners[start : start + size])
