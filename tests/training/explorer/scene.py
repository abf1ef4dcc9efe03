"""A graded town, and a model's word on it, without any training."""

import numpy as np
import shapely
from django.test import TestCase

from hub.footprints.importing import import_footprints
from hub.progress import silent
from labeling.tasks.importing import import_labels
from tests.play import box_in, geojson_file, small_project, task_at
from training.grades.assessment import NOT_ASSESSED, Assessment, store_assessment

PER_TASK = 16
# By row and column. Capitals are not graded by people.
SPLITS = ["vtvT", "rvrR", "vRtv"]
NAMES = {"r": "train", "v": "validation", "t": "test"}


class Scene:
    """Each task has 16 buildings. Those of its southern row are destroyed, and the rest unharmed."""

    def __init__(self, town, folder, recipe="damage"):
        self.project, self.folder = small_project("storm", town, recipe), folder
        self.tasks, self.shapes = {}, []
        for row, letters in enumerate(SPLITS):
            for column, letter in enumerate(letters):
                task = task_at(self.project, column, row)
                task.split = NAMES[letter.lower()]
                task.save()
                self.tasks[task] = letter
                self.shapes += [box_in(task, 4 + n % 4 * 16, 4 + n // 4 * 16) for n in range(PER_TASK)]
        self.is_destroyed = np.arange(len(self.shapes)) % PER_TASK < 4
        self.letters = np.repeat(list(self.tasks.values()), PER_TASK)
        path = geojson_file(folder / "footprints.geojson", self.shapes)
        import_footprints(self.project, path, silent, "ODbL-1.0")

    def committing(self):
        return TestCase.captureOnCommitCallbacks(execute=True)

    def grade(self, letters, answers=None):
        answers = np.where(self.is_destroyed, "destroyed", "no-damage") if answers is None else answers
        rows = [{self.project.recipe.column: each} for each in answers.tolist()]
        labels = geojson_file(self.folder / "labels.geojson", self.shapes, rows)
        ground = [task.geometry for task, letter in self.tasks.items() if letter in letters]
        import_labels(self.project, labels, geojson_file(self.folder / "in.geojson", ground), silent)

    def assess(self, severe=None, values=None):
        """`severe` is each building's chance of being destroyed. NaN leaves one not assessed."""
        ids = np.array(self.project.footprints.order_by("pk").values_list("pk", flat=True))
        if values is None:
            chances = np.column_stack([1 - severe, 0 * severe, 0 * severe, severe]).astype(np.float32)
            values = np.full(len(ids), np.nan)
        else:
            chances = 1 + 0 * values[:, None]
        grades = np.where(np.isnan(chances[:, 0]), NOT_ASSESSED, chances.argmax(axis=1))
        enthrone(self.project, Assessment(ids, grades, chances, values))

    def districts(self, name="districts.geojson"):
        """The west half, a task within it, the north-east in two shapes, one far away, and a point."""
        at = {(task.x, task.y): task.geometry for task in self.tasks}
        x, y = min(at)
        west = shapely.union_all([shape for (column, _), shape in at.items() if column < x + 2])
        shapes = [west, at[x + 1, y + 2], at[x + 2, y], at[x + 3, y], shapely.box(5, 5, 6, 6), west.centroid]
        names = ["West", "=1+1", "Île <b>", "Île <b>", "Far", "Town hall"]
        rows = [{"id": n, "code": f"c{n}", "ADM1_EN": "Bay", "ADM2_EN": name} for n, name in enumerate(names)]
        return geojson_file(self.folder / name, shapes, rows)


def enthrone(project, assessment):
    project.trained.update(is_champion=False)
    project.trained.create(
        version=project.trained.count() + 1,
        is_champion=True,
        basis="split",
        assessment=store_assessment(project, assessment),
        card={},
        metrics={},
        cutoff=0,
        label_count=0,
        submission_ids=[],
        seconds=0,
    )
