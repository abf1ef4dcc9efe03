"""Steps that many tests take, through the same functions as pages and commands."""

import itertools
import re

import osmium
import shapely

from hub.footprints.signals import footprints_imported
from hub.geo.geojson import write_collection
from hub.geo.plane import to_lonlat, to_plane, units_per_metre
from hub.imagery.importing import import_imagery
from hub.jobs.models import Job
from hub.jobs.runner import run_queued
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from hub.recipes.recipe import recipe_source
from labeling.reviews.models import Verdict
from labeling.reviews.reviewing import review
from labeling.tasks.answers import Answer, Drawn
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease, Suggestion
from labeling.tasks.planning import make_tasks
from labeling.tasks.submitting import Ending, submit
from labeling.tasks.suggestions import replace_suggestions


def new_project(slug, image, area=None, test_area=None, licence="CC-BY-4.0", **fields):
    fields = {"name": slug.title(), "recipe": "buildings", "policy": "review", "is_open": True, **fields}
    with setting_up(slug=slug, **fields) as project:
        import_imagery(project, [image], silent, licence=licence, credit="Generated")
        make_tasks(project, area, test_area)
    return project


def small_project(slug, town, recipe, **fields):
    """A project on the town with another shipped recipe, but with tasks of the same size."""
    source = re.sub(
        r"task_metres = \d+", "task_metres = 75", recipe_source(recipe).replace("cells = 8", "cells = 2")
    )
    (town / f"{recipe}.toml").write_text(source)
    return new_project(slug, town / "image.tif", recipe=str(town / f"{recipe}.toml"), **fields)


def task_at(project, column, row):
    """The task in this column and row, counted from the north-west."""
    first = project.tasks.order_by("x", "y").first()
    return project.tasks.get(x=first.x + column, y=first.y + row)


def box_in(task, east, north, width=8, height=8):
    """A box whose south-west corner is this many metres from the task's."""
    x, y, _, _ = to_plane(task.geometry).bounds
    scale = units_per_metre(task.geometry)
    corners = (east, north, east + width, north + height)
    return to_lonlat(
        shapely.box(*(origin + scale * m for origin, m in zip((x, y, x, y), corners, strict=True)))
    )


def owned_by(task, shapes):
    return [shape for shape in shapes if task.geometry.contains(shape.point_on_surface())]


def drawn(shapes, **fields):
    return Answer([each if isinstance(each, Drawn) else Drawn(each) for each in shapes], **fields)


def line_in(task, *places):
    """A line through these places, in metres from the task's south-west corner."""
    return shapely.LineString([box_in(task, *place).bounds[:2] for place in places])


def add_footprint(project, shape, **attributes):
    """It is announced as an import would be."""
    name = f"way/{project.footprints.count() + 1}"
    footprint = project.footprints.create(
        source_id=name, geometry=shape, licence="ODbL-1.0", attributes=attributes
    )
    footprints_imported.send(type(footprint), project=project)
    return footprint


def suggest_grades(task, footprints, class_name, confidence=0.8, value=None):
    said = {"model_id": 1, "class_name": class_name, "confidence": confidence, "value": value}
    made = [Suggestion(footprint=each, geometry=each.geometry, **said) for each in footprints]
    replace_suggestions(task, 1, made)
    return made


def map_task(task, user, shapes=(), ending=Ending.DONE, **fields):
    submission = submit(
        claim(task.project, user, Lease.Purpose.MAP, task.pk), drawn(shapes, **fields), ending
    )
    task.refresh_from_db()
    return submission


def judge(task, user, verdict, shapes=None, comment="Look again."):
    """Review the task or, with confirm or overturn, audit its review."""
    purpose = Lease.Purpose.AUDIT if verdict in ("confirm", "overturn") else Lease.Purpose.REVIEW
    lease = claim(task.project, user, purpose, task.pk)
    stored = review(lease, Verdict(verdict), comment, None if shapes is None else drawn(shapes))
    task.refresh_from_db()
    return stored


def finish(task, mapper, validator, shapes=()):
    submission = map_task(task, mapper, shapes)
    judge(task, validator, "accept")
    return submission


def geojson_file(path, shapes, properties=None):
    rows = properties or [{}] * len(shapes)
    write_collection(path, [(None, shape, row) for shape, row in zip(shapes, rows, strict=True)])
    return path


def run_jobs():
    """Do what a worker would."""
    for job in Job.objects.filter(state="queued").order_by("pk"):
        run_queued(job.pk)


def osm_file(path, shapes):
    """Shape n is the building way n + 1."""
    rings, ids = [shape.exterior.coords[:-1] for shape in shapes], itertools.count(1)
    ways = [[(next(ids), corner) for corner in ring] for ring in rings]
    with osmium.SimpleWriter(path) as writer:
        for number, corner in itertools.chain(*ways):
            writer.add_node(osmium.osm.mutable.Node(id=number, location=corner))
        for number, way in enumerate(ways, 1):
            nodes = [node for node, _ in (*way, way[0])]
            writer.add_way(
                osmium.osm.mutable.Way(id=number, nodes=nodes, tags={"building": "yes", "name": "x"})
            )
    return path
