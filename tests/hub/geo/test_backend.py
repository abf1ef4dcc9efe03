"""The same spatial queries give the same answers on both databases."""

import itertools
import random

import numpy as np
import pytest
import shapely
from django.core.management import call_command
from django.db import connection

from hub.footprints.models import Footprint
from hub.geo.bulk import Packed, insert_shapes
from hub.geo.sqlite.rtree import ensure_indexes


def scatter(project, count=300):
    dice = random.Random(1)
    shapes = [
        shapely.Point(dice.uniform(-1, 1), dice.uniform(-1, 1)).buffer(dice.uniform(0.01, 0.1), 2)
        for _ in range(count)
    ]
    return Footprint.objects.bulk_create(
        Footprint(project=project, source_id=str(number), geometry=shape)
        for number, shape in enumerate(shapes)
    )


def found(**lookup):
    return set(Footprint.objects.filter(**lookup).values_list("pk", flat=True))


def test_a_shape_comes_back_exactly(project):
    shape = shapely.box(85.123456789012, 27.1, 85.2, 27.2) - shapely.Point(85.15, 27.15).buffer(0.01)
    row = Footprint.objects.create(project=project, source_id="a", geometry=shape)
    assert Footprint.objects.get(pk=row.pk).geometry.equals_exact(shape, 0)


@pytest.mark.parametrize("seed", range(5))
def test_lookups_agree_with_shapely(project, seed):
    rows, dice = scatter(project), random.Random(seed)
    wanted = shapely.Polygon([(dice.uniform(-1, 1), dice.uniform(-1, 1)) for _ in range(3)])
    touching = {row.pk for row in rows if row.geometry.intersects(wanted)}
    assert touching
    assert found(geometry__intersects=wanted) == touching
    assert found(geometry__bboverlaps=wanted) == {
        r.pk for r in rows if r.geometry.envelope.intersects(wanted.envelope)
    }


def test_the_index_follows_moves_and_deletions(project):
    first, second, *_ = scatter(project)
    far = shapely.box(50, 50, 51, 51)
    Footprint.objects.filter(pk__in=[first.pk, second.pk]).update(geometry=far)
    second.delete()
    assert found(geometry__intersects=far) == {first.pk}


def test_the_index_is_rebuilt_after_a_migration_remakes_its_table(project):
    if connection.vendor != "sqlite":
        pytest.skip("PostGIS keeps its own indexes")
    with connection.cursor() as cursor:
        for event in ("insert", "update", "delete"):
            cursor.execute(f"DROP TRIGGER rtree_footprints_footprint_geometry_{event}")
    rows = scatter(project)
    ensure_indexes("default")
    assert found(geometry__intersects=shapely.box(-2, -2, 2, 2)) == {row.pk for row in rows}


def test_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_rows_added_in_bulk_are_found_like_any_others(project):
    dice, common, shapes = np.random.default_rng(0), Footprint(project=project), {}
    for count in (3, 1000, 4000, 20, 1500):
        corners = dice.uniform(-60, 60, (count, 2))
        boxes = shapely.box(*corners.T, *(corners + dice.uniform(0, 2, (count, 2))).T)
        new = {f"{count}/{n}": box for n, box in enumerate(boxes)}
        insert_shapes(common, Packed.of(boxes), source_id=new)
        gone = list(new)[::50]
        project.footprints.filter(source_id__in=gone).delete()
        shapes |= {name: box for name, box in new.items() if name not in gone}
    for window in (shapely.box(-5, -5, 9, 9), *(shapely.Point(box.bounds[2:]) for box in boxes[1:9])):
        found = project.footprints.filter(geometry__intersects=window).values_list("source_id", flat=True)
        assert set(found) == set(
            itertools.compress(shapes, shapely.intersects(window, list(shapes.values())))
        )
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            assert cursor.execute("SELECT rtreecheck('rtree_footprints_footprint_geometry')").fetchone() == (
                "ok",
            )
