"""A simulated grader who answers only what the model asks about. It runs inside a hub."""

from pathlib import Path

from benchmarks.scenes import area_in, features_in
from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.geo.matching import matches
from hub.jobs.runner import run_now
from hub.progress import silent
from hub.projects.lifecycle import find_project
from labeling.tasks.answers import Answer, Drawn
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.models import Lease, Task
from labeling.tasks.submitting import submit
from labeling.tasks.surroundings import Surroundings
from training import jobs


def grade_what_is_asked(slug: str, scene: str, count: int) -> None:
    """The model is trained, and asks again, after each batch. A building with no known grade counts too."""
    project, grader = find_project(slug), create_team_member("simulated-grader", Role.MAPPER)
    train = area_in(Path(scene, "train.geojson"))
    known = [each for each in features_in(Path(scene, "labels.geojson")) if train.intersects(each[0])]
    footprints = list(project.footprints.all())
    pairs = matches([each.geometry for each in footprints], [shape for shape, _ in known], 0.9)
    truth = {footprints[i].pk: project.recipe.class_named(known[j][1]["damage"]) for i, j in pairs}
    while count > 0:
        run_now(jobs.order, project, silent)
        task = in_serving_order(project.tasks.filter(is_asked=True, state=Task.State.OPEN))[0]
        asked = [each.pk for each in Surroundings(task).starting_footprints]
        grades = [Drawn(footprint=key, class_name=name) for key in asked[:count] if (name := truth.get(key))]
        unsure = set(asked) - {each.footprint for each in grades}
        submit(claim(project, grader, Lease.Purpose.MAP, task.pk), Answer(grades, unsure=list(unsure)))
        count -= len(asked)
        if project.labels.values("class_name").distinct().count() > 1:
            run_now(jobs.train, project, silent)
