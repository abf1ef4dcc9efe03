"""The crowd on Michael, with three votes on each task: the hub's consensus against a majority vote."""

from collections import Counter, defaultdict
from pathlib import Path

import shapely
from rest_framework.test import APIClient

from benchmarks.people import Mapper
from benchmarks.room import Given, Room
from benchmarks.scenes import area_in
from hub.footprints.importing import import_footprints
from hub.geo.geojson import write_collection
from hub.geo.vectors import read_polygons
from hub.imagery.importing import import_imagery
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from hub.recipes.recipe import shipped_sources
from labeling.tasks.models import Label
from labeling.tasks.planning import make_tasks
from tests.play import run_jobs


def compare(scene: Path, folder: Path, seed: int) -> dict[tuple[object, ...], float]:
    """No validator takes part, so both ways of combining get the very same votes. Only `train` is used."""
    recipe = folder / "small.toml"
    recipe.write_text(shipped_sources()["damage"].replace("task_metres = 300", "task_metres = 150"))
    area, file = area_in(scene / "train.geojson"), read_polygons(scene / "labels.geojson")
    with setting_up(slug=f"votes{seed}", name="Michael", recipe=str(recipe), policy="consensus") as project:
        import_imagery(project, sorted((scene / "after").glob("*.tif")), silent)
        make_tasks(project, area)
    names = project.recipe.class_names
    truth = {
        shapely.normalize(shape).wkb: names.index(row["damage"])
        for shape, row in zip(file.shapes, file.properties, strict=True)
        if row["damage"] in names and area.contains(shape)
    }
    write_collection(folder / "buildings.geojson", ((None, shapely.from_wkb(each), {}) for each in truth))
    import_footprints(project, folder / "buildings.geojson", silent)
    true = {
        key: truth[shapely.normalize(shape).wkb]
        for key, shape in project.footprints.values_list("pk", "geometry")
    }
    room, votes = Room(project, seed), defaultdict(list)

    def answer(mapper: Mapper, client: APIClient, given: Given) -> None:
        grades = {each["id"]: mapper.grade(true[each["id"]], len(names)) for each in given["footprints"]}
        for key, grade in grades.items():
            votes[key].append(grade)
        room.send(
            client,
            given,
            "submit",
            labels=[{"footprint": k, "class_name": names[g]} for k, g in grades.items()],
        )

    room.play(answer, run_jobs)
    combined = Label.objects.filter(submission__in=project.tasks.values("latest"))
    ours = dict(combined.values_list("footprint", "class_name"))
    errors = sum(ours[key] != names[true[key]] for key in votes)
    # A tie is broken at random, so it counts as the share of its choices that are wrong.
    plain = 0.0
    for key, grades in votes.items():
        counts = Counter(grades)
        tied = [grade for grade, count in counts.items() if count == max(counts.values())]
        plain += 1 - (true[key] in tied) / len(tied)
    tasks = project.tasks.filter(has_work=True)
    return {
        ("Fewer errors in consensus grades than by majority", "{:.0%}", 0.25, 0.5): 1 - errors / plain,
        ("  wrong by consensus", "{:.1%}"): errors / len(votes),
        ("  wrong by majority", "{:.1%}"): plain / len(votes),
        ("Tasks", "{:.0f}"): tasks.count(),
        ("  share sent to a validator", "{:.2f}"): tasks.filter(state="submitted").count() / tasks.count(),
    }
