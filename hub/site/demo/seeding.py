"""A project in mid-play: simulated people have mapped and reviewed its first tasks from a scene's labels."""

from pathlib import Path

import numpy as np
import shapely
from django.db import transaction
from django.db.models import F, Q
from django.utils.text import slugify

from hub.accounts.models import Role, User
from hub.accounts.people import create_team_member
from hub.errors import HubError
from hub.files import scratch_folder
from hub.footprints.importing import import_footprints
from hub.geo.geojson import write_collection
from hub.geo.plane import to_plane, units_per_metre
from hub.geo.polygons import joined, without_slivers
from hub.geo.vectors import read_area, read_polygons
from hub.imagery.importing import import_imagery
from hub.imagery.sources import Source
from hub.licences import licence_of_file
from hub.progress import Progress, silent, stage
from hub.projects.lifecycle import setting_up
from hub.projects.models import Policy, Project
from hub.site.demo.scenes import Scene
from hub.site.demo.town import write_town
from labeling.reviews.models import Verdict
from labeling.reviews.reviewing import review
from labeling.tasks.answers import Answer, Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.borders import owners
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.models import Lease, Split, Task
from labeling.tasks.planning import make_tasks
from labeling.tasks.submitting import submit

ACCEPTED_TASKS = 6
WAITING_TASKS = 2
SHELTER_M2 = 25
SIMULATED = "Simulated mappers did its first tasks."


def demo_accounts() -> list[User]:
    return [_account(f"demo-{role}", role) for role in Role]


def _account(name: str, role: Role) -> User:
    user = User.objects.filter(username=name).first()
    if user and not user.in_team:
        raise HubError(
            f"Someone has signed up as {name}, a name that the demo needs. Use another data folder."
        )
    return user or create_team_member(name, role)


def demo_project(folder: Path | None, progress: Progress) -> Project:
    """The scene's project, made now unless an earlier demo left it."""
    slug = (slugify(folder.resolve().name)[:50] or "scene") if folder else "practice-town"
    if project := Project.objects.filter(slug=slug, area__isnull=False).first():
        return project
    with scratch_folder() as scratch:
        if folder:
            return _seed(slug, Scene(folder), "Real imagery.", scratch, progress)
        progress(0, "Drawing the practice town")
        write_town(scratch)
        return _seed(
            slug,
            Scene(scratch),
            "This town is generated: it is not a real place.",
            scratch,
            progress,
        )


def _seed(slug: str, scene: Scene, about: str, scratch: Path, progress: Progress) -> Project:
    train, _ = read_area(scene.train)
    test = read_area(scene.test)[0] if scene.test.exists() else None
    labels = read_polygons(scene.labels)
    shapes = [shape for shape in labels.shapes if train.contains(shape.point_on_surface())]
    if not shapes:
        raise HubError(f"No label of {scene.folder} lies in its train.geojson.")
    typical_m2 = np.median(shapely.area(to_plane(shapes))) / units_per_metre(train) ** 2
    fields = {
        "name": scene.fact("place")[:100] or slug.capitalize(),
        "description": f"{about} {SIMULATED}",
        "recipe": "shelters" if typical_m2 < SHELTER_M2 else "buildings",
    }
    # All or nothing, so that a demo stopped while it starts can be started again.
    with transaction.atomic(), setting_up(slug=slug, policy=Policy.REVIEW, is_open=True, **fields) as project:
        facts = {"licence": scene.licence("imagery"), "credit": scene.fact("credit", "imagery")[:300]}
        import_imagery(project, Source([scene.imagery]), stage(progress, 0.3, 0.6), **facts)
        make_tasks(project, joined([train, test]) if test else train, test)
        progress(0.7, "Simulating the first mappers")
        _play(project, train, shapes, scratch, scene.licence("labels") or licence_of_file(labels.properties))
    return project


def _play(
    project: Project, train: shapely.Geometry, shapes: list[shapely.Geometry], scratch: Path, licence: str
) -> None:
    tasks = list(in_serving_order(project.tasks.all()))
    owned: dict[Task | None, list[shapely.Geometry]] = {}
    for shape, owner in zip(shapes, owners(shapes, tasks), strict=True):
        owned.setdefault(owner, []).append(shape)
    known = [task for task in tasks if task in owned and without_slivers(task.geometry - train).is_empty]
    known.sort(key=lambda task: task.split != Split.TRAIN)
    accepted = known[: min(ACCEPTED_TASKS, max(1, len(known) // 3))]
    waiting = known[len(accepted) :][: min(WAITING_TASKS, len(accepted))]
    rest = [task for task in known if task not in accepted + waiting]

    # The scene's labels come in as footprints, so that they keep their licence. The tasks left for
    # the visitor get only a few, to leave something to draw and to be suggested.
    footprints = [shape for task in accepted + waiting for shape in owned[task]]
    footprints += [shape for task in rest for shape in owned[task][3::8]]
    write_collection(scratch / "footprints.geojson", ((None, shape, {}) for shape in footprints))
    import_footprints(project, scratch / "footprints.geojson", silent, licence)

    mapper, validator = (
        _account("simulated-mapper", Role.MAPPER),
        _account("simulated-validator", Role.VALIDATOR),
    )
    for task in accepted + waiting:
        lease = claim(project, mapper, Lease.Purpose.MAP, task.pk)
        submit(
            lease, Answer([Drawn(each.geometry, footprint=each.pk) for each in assignment(lease).footprints])
        )
        if task in accepted:
            review(claim(project, validator, Lease.Purpose.REVIEW, task.pk), Verdict.ACCEPT)

    # A visitor maps only a few tasks, and should meet suggestions in them: blind tasks come last.
    project.tasks.filter(~Q(split=Split.TRAIN) | ~Q(pk__in=[task.pk for task in rest])).update(
        priority=F("priority") - 1
    )
