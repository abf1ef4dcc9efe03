"""What the database and the files really hold. Import it once Django is set up."""

import re
from collections import Counter
from pathlib import Path

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Count
from safetensors import SafetensorError
from safetensors.numpy import load

from benchmarks.havoc.room import FOOTPRINTS, Room
from hub.accounts.models import Role, User
from hub.accounts.people import create_key, create_team_member
from hub.errors import Unavailable
from hub.imagery.preparing import require_imagery
from hub.jobs.models import Job
from hub.projects.models import Project
from hub.recipes.library import save_recipe
from hub.recipes.recipe import recipe_source
from hub.storage.files import storage
from labeling.reviews.models import Review
from labeling.tasks import states
from labeling.tasks.models import Submission
from tests.play import new_project
from training.models import Model


def set_up(scene: Path) -> None:
    new_project("town", scene / "image.tif")
    save_recipe("by-hand", re.sub("learner = .*", "", recipe_source("buildings")), replace=False)


def key_for(name: str, role: str) -> str:
    return create_key(User.objects.filter(username=name).first() or create_team_member(name, Role(role)))


def _let_go() -> None:
    """On SQLite no connection is kept, so that a killed hub's file has to be recovered."""
    if connection.vendor == "sqlite" or connection.errors_occurred:
        connection.close()


def running_jobs() -> list[Job]:
    try:
        return list(Job.objects.filter(state=Job.State.RUNNING).defer("log"))
    except (DatabaseError, InterfaceError):
        return []
    finally:
        _let_go()


def check_new_models(seen: dict[int, str]) -> None:
    """Each is read as soon as it is listed. `seen` gets what is wrong with it, if anything."""
    try:
        for model in Model.objects.exclude(pk__in=list(seen)).exclude(weights="").only("weights"):
            try:
                with storage().open(model.weights) as file:
                    seen[model.pk] = "" if load(file.read()) else f"{model.weights} is empty"
            except (FileNotFoundError, SafetensorError) as error:
                is_named = Model.objects.filter(weights=model.weights).exists()
                seen[model.pk] = f"{model.weights}: {error}" * is_named
    except (DatabaseError, InterfaceError, Unavailable):
        pass
    finally:
        _let_go()


def last_job() -> int:
    return Job.objects.latest("pk").pk


def unfinished(last: int) -> list[str]:
    jobs = Job.objects.filter(pk__lte=last)
    found = jobs.filter(state__in=Job.ACTIVE) | jobs.filter(state=Job.State.FAILED, message="")
    return [f"Job {job.pk}, {job.kind}: {job.state}" for job in found]


def jobs_by_end() -> Counter[str]:
    for kind, message, count in (
        Job.objects.filter(state=Job.State.FAILED).values_list("kind", "message").annotate(Count("pk"))
    ):
        print(f"    Failed visibly, {count} of {kind}: {message[:150]}")
    ended = Job.objects.exclude(state__in=Job.ACTIVE)
    return Counter(
        {
            "Jobs that finished": ended.filter(state=Job.State.DONE).count(),
            "Of those, after being cut off": ended.filter(state=Job.State.DONE, attempt__gt=1).count(),
            "Jobs that failed visibly": ended.filter(state=Job.State.FAILED).count(),
        }
    )


def work_wrongs(room: Room) -> dict[str, list[str]]:
    town = Project.objects.get(slug="town")
    submissions = Submission.objects.exclude(comment="").annotate(count=Count("labels"))
    rows = [(token, (key, count)) for token, key, count in submissions.values_list("comment", "pk", "count")]
    rows += Review.objects.values_list("comment", "pk")
    stored, times = dict(rows), Counter(token for token, _ in rows)
    acknowledged = room.submissions | room.reviews
    before = dict(town.tasks.values_list("pk", "state"))
    states.rebuild(town)
    return {
        "lost": [
            f"{told} is {stored.get(token)}"
            for token, told in acknowledged.items()
            if stored.get(token) != told
        ],
        "doubled": [token for token, count in times.items() if count > 1],
        "drifted": [
            f"Task {key}" for key, state in town.tasks.values_list("pk", "state") if before[key] != state
        ],
    }


def import_wrongs(room: Room) -> list[str]:
    """An import that is done stored everything once. Any other stored that, or nothing."""
    wrongs = []
    for project in Project.objects.filter(slug__in=room.imports):
        require_imagery(project)
        found = {
            "imagery": (project.layers.count(), 1),
            # Footprints that land on finished ground become labels too.
            "labels": (project.labels.filter(footprint=None).count(), len(room.roofs.geometries)),
            "footprints": (project.footprints.count(), FOOTPRINTS),
        }
        for kind, (count, whole) in found.items():
            if count != whole and (count or kind in room.imports[project.slug]):
                wrongs.append(f"{project.slug} has {count} of {whole} {kind}")
    return wrongs
