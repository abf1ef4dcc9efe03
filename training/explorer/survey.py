"""What people and the champion say of each footprint. A person's grade always wins."""

import functools
import hashlib
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import shapely
from django.db.models import Max
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from labeling.tasks.models import Task
from training.explorer.layout import Layout, layout_name, layout_named
from training.grades.assessment import NOT_ASSESSED, Assessment, assessment_by
from training.models import Model, champion_of

# Thresholds are whole percentages, so that the map, the scores and the exports agree on every footprint.
DEFAULT_THRESHOLD = 50


@dataclass(frozen=True, eq=False)
class Survey:
    """Its arrays have the layout's rows."""

    recipe: Recipe
    version: str
    """It changes with the footprints, the labels and the champion."""
    layout: Layout
    model: Model | None
    said: Assessment
    """By the model, also where people have graded."""
    given: np.ndarray
    """People's classes, or NOT_ASSESSED."""
    given_values: np.ndarray
    splits: np.ndarray
    """Of each label's task."""
    is_finished: np.ndarray
    """Its label's task is accepted whole, so nobody chose which of its footprints to grade."""

    @functools.cached_property
    def by_people(self) -> np.ndarray:
        return self.given != NOT_ASSESSED

    @functools.cached_property
    def is_seen(self) -> np.ndarray:
        """The model has an opinion."""
        return np.isfinite(self.said.values) if self.recipe.number else self.said.grades != NOT_ASSESSED

    @functools.cached_property
    def is_fair(self) -> np.ndarray:
        """It has one, and was not taught that ground in another project."""
        taught = self.model and self.model.seen
        return self.is_seen & ~shapely.intersects(taught, self.layout.points) if taught else self.is_seen

    @functools.cached_property
    def by_model(self) -> np.ndarray:
        return self.is_seen & ~self.by_people

    @functools.cached_property
    def grades(self) -> np.ndarray:
        return np.where(self.by_people, self.given, self.said.grades)

    @functools.cached_property
    def values(self) -> np.ndarray:
        return np.where(self.by_people, self.given_values, self.said.values)

    @property
    def has_severe(self) -> bool:
        return not self.recipe.number and 0 < sum(self.recipe.severe) < len(self.recipe.classes)

    @functools.cached_property
    def given_severe(self) -> np.ndarray:
        return np.isin(self.given, np.flatnonzero(self.recipe.severe))

    @functools.cached_property
    def severe_chances(self) -> np.ndarray:
        return np.where(self.is_seen, self.said.chances[:, self.recipe.severe].sum(axis=1), np.nan)

    @functools.cached_property
    def severity(self) -> np.ndarray:
        """The highest threshold at which the model calls it severe, or -1."""
        return np.nan_to_num(100 * self.severe_chances + 1e-4, nan=-1).astype(int)

    @functools.cached_property
    def final_severity(self) -> np.ndarray:
        """The same, except that no threshold changes a person's grade."""
        return np.where(self.by_people, np.where(self.given_severe, 100, -1), self.severity)


def survey_of(project: Project) -> Survey:
    require_tasks(project)
    if project.recipe.shape != "grade":
        raise Conflict(
            _("That is only for projects that grade things, and %(project)s does not.") % {"project": project}
        )
    changed_at = project.tasks.aggregate(last=Max("changed_at"))["last"]
    champion = champion_of(project)
    model = champion if champion and champion.assessment else None
    return _survey(project, layout_name(project), changed_at, model, model and model.assessment)


@functools.lru_cache(maxsize=2)
def _survey(
    project: Project, name: str, changed_at: datetime | None, model: Model | None, assessment: str | None
) -> Survey:
    layout, recipe = layout_named(project, name), project.recipe
    count, indexes = len(layout.ids), {name: index for index, name in enumerate(recipe.class_names)}
    given, values = np.full(count, NOT_ASSESSED), np.full(count, np.nan)
    splits, is_finished = np.full(count, "", "U10"), np.zeros(count, bool)
    nothing = Assessment(layout.ids, given.copy(), np.full((count, len(indexes)), np.nan), values.copy())

    labels = project.labels.filter(footprint__isnull=False).order_by("pk")
    found = np.array(
        list(
            labels.values_list(
                "footprint", "class_name", "value", "submission__task__split", "submission__task__state"
            )
        ),
        dtype=[("id", int), ("name", "U40"), ("value", float), ("split", "U10"), ("state", "U10")],
    )
    found = found[np.isin(found["id"], layout.ids)]
    rows = np.searchsorted(layout.ids, found["id"])
    given[rows] = [indexes[name] for name in found["name"].tolist()]
    values[rows], splits[rows] = found["value"], found["split"]
    is_finished[rows] = found["state"] == Task.State.ACCEPTED

    said = model and assessment_by(model)
    return Survey(
        recipe=recipe,
        version=hashlib.sha256(f"{name} {changed_at} {assessment}".encode()).hexdigest()[:12],
        layout=layout,
        model=model,
        said=said.of(layout.ids) if said else nothing,
        given=given,
        given_values=values,
        splits=splits,
        is_finished=is_finished,
    )
