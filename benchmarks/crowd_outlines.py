"""The crowd on Banepa, repeated to over 400 tasks: the hub's queue against first come, first served."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import rasterio
import shapely
from rest_framework.test import APIClient
from shapely.affinity import translate

from benchmarks.people import Mapper
from benchmarks.room import Given, Room
from benchmarks.scenes import area_in, shapes_in
from hub.geo.matching import matches
from hub.geo.vectors import read_polygons
from hub.imagery.importing import import_imagery
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from hub.projects.models import Project
from labeling.reviews.quality import quality
from labeling.tasks.borders import owners
from labeling.tasks.models import Label, Submission, Suggestion, Task
from labeling.tasks.planning import make_tasks
from labeling.tasks.suggestions import replace_suggestions

COPIES = 14
# Sixteen tasks, so that each copy is cut alike.
STEP_DEGREES = 16 * 360 / 2**19
BAD_BELOW = 0.8


class Town:
    """Only the scene's training area is used."""

    def __init__(self, scene: Path, suggestions: Path, folder: Path) -> None:
        def repeated(shapes: list[shapely.Geometry]) -> list[shapely.Geometry]:
            return [translate(shape, copy * STEP_DEGREES) for copy in range(COPIES) for shape in shapes]

        area, predicted = area_in(scene / "train.geojson"), read_polygons(suggestions)
        inside = [
            index for index, shape in enumerate(predicted.shapes) if area.contains(shape.point_on_surface())
        ]
        self.area = shapely.union_all(repeated([area]))
        self.roofs = repeated(
            [each for each in shapes_in(scene / "labels.geojson") if area.contains(each.point_on_surface())]
        )
        self.suggested = repeated([predicted.shapes[index] for index in inside])
        self.confidences = [predicted.properties[index]["confidence"] for index in inside] * COPIES
        # Nobody looks at the imagery, so plain ground stands for it.
        self.image = folder / "ground.tif"
        grid = rasterio.transform.from_bounds(*self.area.buffer(1e-4).bounds, 16_000, 600)
        with rasterio.open(self.image, "w", "GTiff", 16_000, 600, 1, "EPSG:4326", grid, "uint8") as file:
            file.write(np.full((1, 600, 16_000), 128, np.uint8))

    def project(self, slug: str, policy: str) -> tuple[Project, dict[int, list[shapely.Geometry]]]:
        """With each task's true roofs."""
        with setting_up(slug=slug, name=slug, recipe="buildings", policy=policy) as project:
            import_imagery(project, [self.image], silent)
            make_tasks(project, self.area)
        tasks, roofs, suggestions = list(project.tasks.all()), defaultdict(list), defaultdict(list)
        for roof, task in zip(self.roofs, owners(self.roofs, tasks), strict=True):
            roofs[task and task.pk].append(roof)
        for shape, sure, task in zip(
            self.suggested, self.confidences, owners(self.suggested, tasks), strict=True
        ):
            suggestions[task].append(
                Suggestion(geometry=shape, confidence=sure, class_name="building", model_id=1)
            )
        for task in tasks:
            if not task.is_blind:
                replace_suggestions(task, 1, suggestions[task])
        return project, roofs


def f1(found: list[shapely.Geometry], true: list[shapely.Geometry]) -> float:
    return 2 * len(list(matches(found, true, 0.5))) / (len(found) + len(true)) if found or true else 1


class Run:
    def __init__(self, town: Town, slug: str, policy: str, seed: int) -> None:
        self.project, self.roofs = town.project(slug, policy)
        self.room = Room(self.project, seed)
        self.bad: set[int] = set()

    def answer(self, mapper: Mapper, client: APIClient, given: Given) -> None:
        roofs = self.roofs[given["task"]["id"]]
        labels = mapper.trace(roofs, shapely.geometry.shape(given["task"]["geometry"]), given["suggestions"])
        key = self.room.send(client, given, "submit", labels=labels, seconds=mapper.seconds(len(labels)))[
            "id"
        ]
        # An answer to a gold task adds nothing to the map, and earns the validators no time.
        if Submission.objects.filter(pk=key, kind="mapped").exists():
            self.room.submitted += 1
            if f1([shapely.geometry.shape(each["geometry"]) for each in labels], roofs) < BAD_BELOW:
                self.bad.add(key)

    def is_bad(self, given: Given) -> bool:
        return given["submission"]["id"] in self.bad

    def by_risk(self) -> object:
        reviewed = self.room.validate(self.is_bad)
        if reviewed:
            self.room.audit(self.is_bad)
        return reviewed

    def by_age(self) -> object:
        oldest = self.project.tasks.filter(state="submitted").order_by("changed_at").first()
        return oldest and self.room.validate(self.is_bad, oldest.pk)

    def caught(self) -> float:
        """The share of bad submissions that are out of the way: neither accepted, nor still waiting."""
        left = self.project.tasks.filter(latest__in=self.bad, state__in=["accepted", "submitted"]).count()
        return 1 - left / len(self.bad)

    def returned(self) -> float:
        return Submission.objects.filter(pk__in=self.bad, reviews__verdict="return").count() / len(self.bad)

    def score(self, labels: list[shapely.Geometry]) -> float:
        return f1(labels, [roof for roofs in self.roofs.values() for roof in roofs])


def compare(town: Town, seed: int) -> dict[tuple[object, ...], float]:
    ours, plain = Run(town, f"risk{seed}", "sample", seed), Run(town, f"age{seed}", "review", seed)
    ours.room.play(ours.answer, ours.by_risk)
    plain.room.play(plain.answer, plain.by_age)
    tasks = ours.project.tasks
    everything = Label.objects.filter(submission__in=plain.project.tasks.values("latest"))
    estimate = quality(ours.project).of_all_work
    return {
        ("Bad submissions caught, against first come, first served", "{:.1f}x", 2, 4): ours.caught()
        / plain.caught(),
        ("  counting only those that a validator returned", "{:.1f}x"): ours.returned() / plain.returned(),
        ("  share caught", "{:.2f}"): ours.caught(),
        ("  share caught first come, first served", "{:.2f}"): plain.caught(),
        ("F1 of the accepted outlines", "{:.3f}", 0.92, 0.97): ours.score(
            list(ours.project.labels.values_list("geometry", flat=True))
        ),
        ("  first come, first served, with all else accepted", "{:.3f}"): plain.score(
            list(everything.values_list("geometry", flat=True))
        ),
        ("Tasks", "{:.0f}"): tasks.count(),
        ("  not accepted at the end", "{:.0f}"): tasks.exclude(state=Task.State.ACCEPTED).count(),
        ("Submissions", "{:.0f}"): ours.room.submitted,
        ("  first come, first served", "{:.0f}"): plain.room.submitted,
        ("  answers to gold tasks besides", "{:.0f}"): Submission.objects.filter(
            task__in=tasks.all(), kind="gold"
        ).count(),
        ("  good ones put aside", "{:.0f}"): Submission.objects.filter(task__in=tasks.all(), kind="mapped")
        .exclude(pk__in=ours.bad)
        .exclude(pk__in=tasks.values("latest").exclude(latest=None))
        .count(),
        ("  share seen by validators", "{:.2f}"): ours.room.reviews / ours.room.submitted,
        ("  share seen by the expert", "{:.2f}"): ours.room.audits / ours.room.submitted,
        ("  share good", "{:.2f}"): 1 - len(ours.bad) / ours.room.submitted,
        ("  share good, as the hub estimates", "{:.2f}"): estimate.share or 0,
    }
