"""Storing footprints of any number, so that a second import updates the first."""

import dataclasses
import itertools
import operator
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import orjson
import shapely
from django.db import connection
from django.db.models.expressions import RawSQL

from hub import licences
from hub.footprints.found import Account, Found
from hub.footprints.identifiers import identifiers_in, is_identifier
from hub.footprints.models import Footprint
from hub.footprints.signals import footprints_imported, footprints_leaving
from hub.geo.bulk import Packed, insert_shapes
from hub.geo.lines import body
from hub.geo.matching import covered_share, matches
from hub.geo.plane import shifted
from hub.geo.vectors import listed
from hub.projects.lifecycle import note_licence
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.runs import in_runs
from hub.wording import counted

OSM_NAME = re.compile(r"(way|relation)/[0-9]{1,18}")
KNOWN, UPDATED, TWICE = "known already", "updated", "skipped: in the file twice"
DETAILS = ["attributes", "identifiers", "tag"]
FIELDS = ["pk", "source_id", "geometry", *DETAILS, "licence"]
# Two shapes are one thing if they share this much.
SAME = 0.5


@dataclasses.dataclass(frozen=True)
class Rows:
    """Footprints as the database takes them."""

    names: list[str]
    shapes: Packed
    details: list[tuple[str, str, str]]
    """Each one's attributes and identifiers as JSON, and its tag."""

    @classmethod
    def of(cls, found: Found, recipe: Recipe) -> Self:
        distinct = {id(tags): tags for tags in found.tags}
        details = {key: _details(tags, recipe) for key, tags in distinct.items()}
        return cls(found.names, found.shapes, [details[id(tags)] for tags in found.tags])

    def moved(self, east: float, north: float) -> Self:
        if not (east or north):
            return self
        return dataclasses.replace(self, shapes=Packed.of(shifted(self.shapes.shapes(), east, north)))

    def only(self, places: Sequence[int]) -> Self:
        names, details = [self.names[at] for at in places], [self.details[at] for at in places]
        return type(self)(names, self.shapes.only(places), details)


def is_kept(tag: str, recipe: Recipe) -> bool:
    """Whether a footprint has any use for a tag of this name."""
    is_for_grades = tag.strip().casefold() in recipe.column_names or is_identifier(tag)
    return any(each.name == tag for each in recipe.attributes) or (recipe.shape == "grade" and is_for_grades)


def _details(tags: dict[str, object], recipe: Recipe) -> tuple[str, str, str]:
    identifiers = identifiers_in(tags) if recipe.shape == "grade" else {}
    return (
        orjson.dumps(recipe.attributes_in(tags)).decode(),
        orjson.dumps(identifiers).decode(),
        recipe.tag_in(tags),
    )


def store_footprints(
    project: Project,
    given: Iterable[Rows],
    licence: str,
    account: Account,
    is_all_of_osm: bool = False,
    offset: tuple[float, float] = (0, 0),
) -> list[str]:
    """Add or update them, and report. `given` is gone through twice. Call it under the project's lock."""
    store = _Store(project, licence, account.notes)
    if project.footprints.exists():
        store.find_absent(given, account.broken)
    for rows in given:
        store.put(rows.moved(*offset))
    remarks = store.drop_absent(is_all_of_osm)
    for part in licences.parts(licence):
        note_licence(project, part)
    replies = footprints_imported.send(Footprint, project=project)
    return [
        f"Added {counted(store.added, 'footprint')}.",
        *listed(account.notes),
        *account.remarks,
        *remarks,
        *(line for _, lines in replies for line in lines or ()),
    ]


def _decoded(row: Sequence[Any]) -> list[Any]:
    """The same JSON can be written in several ways, and PostGIS gives its shapes in hexadecimal."""
    name, geometry, attributes, identifiers, *rest = row
    plain = bytes.fromhex(geometry) if isinstance(geometry, str) else geometry
    return [name, plain, orjson.loads(attributes), orjson.loads(identifiers), *rest]


class _Store:
    def __init__(self, project: Project, licence: str, notes: Counter[str]) -> None:
        self.project, self.licence, self.notes = project, licence, notes
        self.added, self.is_first = 0, True
        # The name and body of each stored footprint that the source does not name, and how much of it
        # the source's new shapes from OpenStreetMap cover.
        self.absent: dict[int, tuple[str, shapely.Geometry]] = {}
        self.covered: Counter[int] = Counter()
        self.has_osm = False

    def _named(self, names: Sequence[str]) -> dict[str, tuple[Any, ...]]:
        """`FIELDS` as the database has them. Most will prove the same, so nothing is made of them yet."""
        found: dict[str, tuple[Any, ...]] = {}
        with connection.cursor() as cursor:
            for run in in_runs(names):
                # Given the project, SQLite would go through all of its footprints for each run.
                rows = Footprint.objects.filter(source_id__in=RawSQL(", ".join(["%s"] * len(run)), run))
                cursor.execute(*rows.values_list("project", *FIELDS).query.sql_with_params())
                found |= {row[2]: row[1:] for row in cursor.fetchall() if row[0] == self.project.pk}
        return found

    def find_absent(self, given: Iterable[Rows], broken: list[str]) -> None:
        """Names are compared by their hashes, which take an eighth of the room."""
        self.is_first = False
        named = np.fromiter(
            map(hash, itertools.chain(broken, itertools.chain.from_iterable(rows.names for rows in given))),
            int,
        )
        pairs = self.project.footprints.values_list("pk", "source_id").iterator()
        stored = np.fromiter(((key, hash(name)) for key, name in pairs), "i8,i8")
        for keys in in_runs(stored["f0"][~np.isin(stored["f1"], named)].tolist()):
            rows = Footprint.objects.filter(pk__in=keys).values_list("pk", "source_id", "geometry")
            self.absent |= {key: (name, body(shape)) for key, name, shape in rows}
        self.keys = np.array(list(self.absent), int)
        self.tree = shapely.STRtree([shape for _name, shape in self.absent.values()])

    def put(self, rows: Rows) -> None:
        if not self.is_first:
            self.has_osm = self.has_osm or any(map(OSM_NAME.fullmatch, rows.names))
            rows = self._update(rows)
        details = {name: map(operator.itemgetter(at), rows.details) for at, name in enumerate(DETAILS)}
        common = Footprint(project=self.project, licence=self.licence)
        insert_shapes(common, rows.shapes, source_id=rows.names, **details)
        self.added += len(rows.names)

    def _update(self, rows: Rows) -> Rows:
        """Gives those that are new."""
        stored = self._named(rows.names)
        former = self._recognise(rows, [at for at, name in enumerate(rows.names) if name not in stored])
        by_name = self._named(list(former.values()))
        stored |= {name: by_name[earlier] for name, earlier in former.items()}
        changed = []
        for name, geometry, details in zip(rows.names, rows.shapes.values, rows.details, strict=True):
            if name not in stored:
                continue
            key, *had = stored[name]
            # The default licence is only a guess, and never replaces a known one.
            licence = had[-1] if self.licence == licences.LABELS_DEFAULT else self.licence
            now = [
                name if name == had[0] or OSM_NAME.fullmatch(name) else had[0],
                geometry,
                *details,
                licence,
            ]
            if now != had and (values := _decoded(now)) != _decoded(had):
                values[1] = shapely.from_wkb(geometry)
                changed.append(
                    Footprint(project=self.project, **dict(zip(FIELDS, [key, *values], strict=True)))
                )
        Footprint.objects.bulk_create(
            changed, 1000, update_conflicts=True, unique_fields=["id"], update_fields=FIELDS[1:]
        )
        self.notes.update({UPDATED: len(changed), KNOWN: len(stored) - len(changed)})
        return rows.only([at for at, name in enumerate(rows.names) if name not in stored])

    def _recognise(self, rows: Rows, new: list[int]) -> dict[str, str]:
        """The stored names of those in an absent one's place, as when OSM comes again as GeoJSON."""
        if not new or not self.absent:
            return {}
        bodies = [body(each) for each in rows.shapes.only(new).shapes()]
        near = [
            key for key in np.unique(self.keys[self.tree.query(bodies)[1]]).tolist() if key in self.absent
        ]
        others = [self.absent[key][1] for key in near]
        redrawn = [each for at, each in zip(new, bodies, strict=True) if OSM_NAME.fullmatch(rows.names[at])]
        self.covered.update(dict(zip(near, covered_share(others, redrawn).tolist(), strict=True)))
        return {rows.names[new[i]]: self.absent.pop(near[j])[0] for i, j in matches(bodies, others, SAME)}

    def drop_absent(self, is_all_of_osm: bool) -> list[str]:
        """A file may hold only part of the area. What it lacks is gone for sure only if it was drawn over."""
        absent = {key for key, (name, _shape) in self.absent.items() if OSM_NAME.fullmatch(name)}
        if not self.has_osm or not absent:
            return []
        gone = absent if is_all_of_osm else {key for key in absent if self.covered[key] > SAME}
        replies = footprints_leaving.send(Footprint, project=self.project, keys=sorted(gone))
        in_use: set[Any] = {key for _receiver, keys in replies for key in keys or ()}
        for run in in_runs(sorted(gone - in_use)):
            Footprint.objects.filter(pk__in=run).delete()
        sentences: dict[str, set[int]] = {
            "Removed {} that OpenStreetMap no longer has.": gone - in_use,
            "Kept {} that OpenStreetMap no longer has, since people have worked there.": in_use,
            "Kept {} from OpenStreetMap that this file lacks, since it may cover only a part.": absent - gone,
        }
        return [text.format(counted(len(keys), "footprint")) for text, keys in sentences.items() if keys]
