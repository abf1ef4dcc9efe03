"""Filling a new hub for a load test. It runs in a process of its own, with that hub's environment."""

# ruff: noqa: E402

import itertools
import json
import random
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any

import django
import numpy as np
import shapely

django.setup()

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import OuterRef
from django.test import Client
from django.utils import timezone

from benchmarks import load_ground
from benchmarks.load_ground import Roofs, write_imagery
from hub.accounts.models import Role, User
from hub.geo.bulk import Packed, insert_shapes
from hub.geo.plane import tile_bounds, to_lonlat
from hub.imagery.importing import import_imagery
from hub.imagery.tiles import cached_at, map_config, tile
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from hub.projects.models import Membership, Project
from hub.recipes.recipe import recipe_source
from labeling.events.models import Event, Participant
from labeling.reviews.models import Evidence
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Label, Level, Split, Submission, Suggestion, Task
from labeling.tasks.planning import make_tasks
from labeling.tasks.recording import record
from labeling.tasks.states import refresh

# The share of volunteers who have passed enough checks for their work to be accepted unseen.
TRUSTED_SHARE = 0.8
CHECKS = 4
# Tasks that are finished before the room starts, so that a model can start training at once.
FINISHED = 4
# The share of roofs that a stocked suggestion lies on.
FOUND_SHARE = 0.7
LABELS_A_TASK = 20


def new_project(slug: str, imagery: list[Path], learns: bool, side: int = 0) -> Project:
    """With a `side`, it is a square of that many tasks, most of which only pretend to have imagery."""
    recipe = settings.DATA_DIR / "buildings.toml"
    source = recipe_source("buildings")
    recipe.write_text(source if learns else source.replace('learner = "pixel"\n', ""))
    with setting_up(name=slug, recipe=str(recipe)) as project:
        import_imagery(project, imagery, silent, licence="CC-BY-4.0")
        if side:
            x, y = load_ground.WEST + np.array([0, side - 1]), load_ground.NORTH + np.array([0, side - 1])
            corners = shapely.MultiPolygon(shapely.box(*tile_bounds(load_ground.ZOOM, x, y)))
            project.layers.update(coverage=to_lonlat(corners.envelope))
        make_tasks(project)
    return project


def new_people(name: str, count: int, role: Role, projects: list[Project]) -> list[User]:
    """They are members of projects that are not open, as those who join an event are."""
    own = role if role == Role.ORGANISER else Role.MAPPER
    people = User.objects.bulk_create(
        User(username=f"{name}-{n}", role=own, password="!") for n in range(count)
    )
    Membership.objects.bulk_create(
        Membership(project=project, user=user, role=role) for project in projects for user in people
    )
    return people


def cookie_of(user: User) -> str:
    client = Client()
    client.force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"


def vouch_for(people: list[User], imagery: list[Path]) -> None:
    """Give them a record of good work in an earlier project."""
    work = record(new_project("earlier", imagery[:1], learns=False).tasks.all()[0], [], kind="mapped")
    facts = {"shape": "outline", "source": "review", "is_good": True, "weight": 1, "submission": work}
    Evidence.objects.bulk_create(
        Evidence(person=user, checked_at=timezone.now(), **facts) for user in people for _ in range(CHECKS)
    )


def finish_some(project: Project, roofs: Roofs) -> None:
    tasks = list(in_serving_order(project.tasks.filter(split=Split.TRAIN))[:FINISHED])
    for task in tasks:
        labels = [
            Label(geometry=each, class_name="building", origin="drawn") for each in roofs.on(task.x, task.y)
        ]
        record(task, labels, kind=Submission.Kind.MAPPED, ground=task.geometry)
    refresh(project, tasks)


def stock_suggestions(tasks: Any, roofs: Roofs) -> None:
    """As if a model had kept up with the room."""
    found = [
        (key, roof)
        for key, x, y in tasks.values_list("pk", "x", "y")
        for roof in roofs.on(x, y)
        if random.random() < FOUND_SHARE
    ]
    common = Suggestion(model_id=0, class_name="building", confidence=0.8)
    shapes = Packed.of(np.array([roof for _, roof in found], object))
    insert_shapes(common, shapes, task_id=[key for key, _ in found])
    tasks.update(suggested_by=0)


def accept_half(project: Project, people: list[User]) -> None:
    """The first half of the queue is mapped and accepted, with a row of small squares on each task."""
    tasks = list(
        in_serving_order(project.tasks.all()).values_list("pk", "geometry")[: project.tasks.count() // 2]
    )
    authors, imagery = itertools.cycle(people), project.layers.get()
    made = Submission.objects.bulk_create(
        Submission(task_id=key, kind="mapped", author=next(authors), imagery=imagery, ground=ground)
        for key, ground in tasks
    )
    west, south, east, north = shapely.bounds([ground for _, ground in tasks]).T[:, :, None]
    steps = np.arange(LABELS_A_TASK)
    x, y = west + (east - west) * (steps % 5 + 0.2) / 5, south + (north - south) * (steps // 5 + 0.2) / 4
    squares = shapely.box(x, y, x + (east - west) / 10, y + (north - south) / 10).ravel()
    common = Label(class_name="building", origin="drawn", licence="CC-BY-4.0", standing_in=project)
    insert_shapes(
        common, Packed.of(squares), submission_id=np.repeat([s.pk for s in made], len(steps)).tolist()
    )
    theirs = Submission.objects.filter(task=OuterRef("pk")).values("pk")
    project.tasks.filter(submissions__isnull=False).update(
        state=Task.State.ACCEPTED,
        level=Level.UNREVIEWED,
        latest=theirs,
        accepted=theirs,
        changed_at=timezone.now(),
    )


def prepare_tiles(project: Project) -> None:
    """What `trainathon prepare` leaves at full detail. A copy's tiles are links to the first patch's."""
    config, made = map_config(project), {}
    key, zoom, split = (
        project.layers.get().key,
        config["maxZoom"],
        2 ** (config["maxZoom"] - load_ground.ZOOM),
    )
    for x, y in project.tasks.values_list("x", "y"):
        for east, south in np.ndindex(split, split):
            place = x * split + east, y * split + south
            path, alike = (
                cached_at(key, zoom, *place),
                (x % load_ground.COLUMNS, y % load_ground.ROWS, east, south),
            )
            if alike not in made:
                tile(key, zoom, *place)
                made[alike] = path
            elif not path.exists():
                path.hardlink_to(made[alike])


def room(
    shared: str,
    tasks: int,
    volunteers: int,
    validators: int = 0,
    pages: int = 0,
    model: str = "",
    tiles: str = "cold",
) -> dict[str, Any]:
    """One project in a running event. Its model is "real", "untaught", "stocked" suggestions, or none."""
    roofs, imagery = Roofs(Path(shared)), write_imagery(Path(shared), settings.DATA_DIR / "patches", tasks)
    project, now = new_project("room", imagery, model in ("real", "untaught")), timezone.now()
    event = Event.objects.create(name="Room", starts_at=now, ends_at=now + timedelta(hours=3), goal=1_000_000)
    event.projects.add(project)
    people = {
        "volunteers": new_people("volunteer", volunteers, Role.MAPPER, [project]),
        "validators": new_people("validator", validators, Role.VALIDATOR, [project]),
        "watchers": new_people("organiser", 1, Role.ORGANISER, [])
        + new_people("reader", pages, Role.MAPPER, [project]),
    }
    Participant.objects.bulk_create(
        Participant(event=event, user=user, team=f"Team {user.pk % 20}")
        for user in people["volunteers"] + people["validators"]
    )
    vouch_for([user for user in people["volunteers"] if random.random() < TRUSTED_SHARE], imagery)
    if tiles == "prepared":
        prepare_tiles(project)
    if model == "real":
        finish_some(project, roofs)
    if model == "stocked":
        stock_suggestions(project.tasks.filter(split=Split.TRAIN, state=Task.State.OPEN), roofs)
    for file in imagery:
        file.unlink()
    cookies = {role: [cookie_of(user) for user in users] for role, users in people.items()}
    return {"slug": project.slug, "event": event.pk, "imagery": map_config(project), **cookies}


def sizes(shared: str, sides: dict[str, int], volunteers: int) -> dict[str, Any]:
    """Square projects that are half finished, by their slugs."""
    imagery = write_imagery(Path(shared), settings.DATA_DIR / "patches", 1)
    projects = [new_project(slug, imagery, learns=False, side=side) for slug, side in sides.items()]
    people = new_people("volunteer", volunteers, Role.MAPPER, projects)
    for project in projects:
        accept_half(project, people)
    counts = {each.slug: {"tasks": each.tasks.count(), "labels": each.labels.count()} for each in projects}
    return {"volunteers": [cookie_of(user) for user in people], "projects": counts}


if __name__ == "__main__":
    random.seed(0)
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        stocked = {"room": room, "sizes": sizes}[sys.argv[1]](**json.loads(sys.argv[2]))
    if connection.vendor == "postgresql":
        # A running server does this by itself, some time after so many rows arrive.
        connection.cursor().execute("VACUUM ANALYZE")
    print(json.dumps(stocked))
