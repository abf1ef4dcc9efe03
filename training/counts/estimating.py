"""The count of a project, or of any polygon in it."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from django.db import models
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.polygons import EMPTY
from hub.geo.vectors import require_overlap
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from training.counts.models import finished_sweep
from training.counts.structures import STRUCTURE, square_metres
from training.counts.survey import Placed, Survey, survey_of
from training.learners.counting import Blocks, Obstacle, Tally, estimate_rest, obstacle
from training.models import champion_of

# Less unfinished ground than this is rounding along a task's edge.
LEAST_M2 = 1.0
# No block of a given test area could be drawn, so the sample cannot speak for ground that is mostly there.
MOST_UNDRAWABLE_SHARE = 0.5
# More labelling has stopped helping when the next stretch would take less than this off the margin.
LEAST_GAIN = 0.01


class Footing(models.TextChoices):
    """What a count rests on."""

    EXACT = "exact"
    ESTIMATED = "estimated"
    NO_MODEL = "no_model"
    NOT_COUNTED = "not_counted"
    TOO_FEW_BLOCKS = "too_few_blocks"
    LOPSIDED_SAMPLE = "lopsided_sample"
    IN_TEST_AREA = "in_test_area"


OBSTACLES = {Obstacle.TOO_FEW: Footing.TOO_FEW_BLOCKS, Obstacle.LOPSIDED: Footing.LOPSIDED_SAMPLE}


@dataclass(frozen=True)
class Figure:
    labelled: int
    estimate: int | None = None
    low: int | None = None
    high: int | None = None


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    structures: Figure
    roof_m2: Figure


@dataclass(frozen=True)
class Outlook:
    """Margins as shares of the estimate."""

    margin: float
    next_margin: float

    @property
    def more_labelling_helps(self) -> bool:
        return self.margin - self.next_margin >= LEAST_GAIN


@dataclass(frozen=True)
class PointCheck:
    points: int
    outside: int
    on_finished_ground: int
    labels_on_finished_ground: int
    in_interval: bool | None


@dataclass(frozen=True)
class Count:
    footing: Footing
    area_km2: float
    finished_share: float
    test_area_share: float
    model: int | None
    champion: int | None
    sampled_blocks: int
    drawn_blocks: int
    total: Row
    classes: list[Row]
    outlook: Outlook | None
    check: PointCheck | None

    @property
    def is_stale(self) -> bool:
        """Whether the champion could give a newer figure."""
        return self.footing != Footing.EXACT and self.champion not in (None, self.model)


def count_in(
    project: Project, area: shapely.Geometry | None = None, points: np.ndarray | None = None
) -> Count:
    """Count from what is stored. `points`, one for each structure, are compared with the result."""
    require_tasks(project)
    sweep, champion = finished_sweep(project), champion_of(project)
    survey = survey_of(project, sweep)
    question = Question(survey, area)
    footing = question.footing(has_model=champion is not None, has_counted=sweep is not None)

    def row(name: str, title: str, index: int | None) -> Row:
        return Row(name, title, *(question.figure(footing, index, roofs) for roofs in (False, True)))

    total = row("all", _("All %(things)s") % {"things": _(project.recipe.things)}, None)
    return Count(
        footing=footing,
        area_km2=question.asked_m2 / 1e6,
        finished_share=1 if footing == Footing.EXACT else 1 - question.rest_m2 / question.asked_m2,
        test_area_share=question.test_area_share,
        model=sweep.model.version if sweep else None,
        champion=champion.version if champion else None,
        sampled_blocks=int(survey.sampled.sum()),
        drawn_blocks=int(survey.drawn.sum()),
        total=total,
        classes=[row(each.name, _(each.title), index) for index, each in enumerate(project.recipe.classes)],
        outlook=question.outlook(total.structures) if footing == Footing.ESTIMATED else None,
        check=None if points is None else question.check(points, total.structures),
    )


class Question:
    """A survey, seen from the ground that is asked about."""

    def __init__(self, survey: Survey, area: shapely.Geometry | None) -> None:
        self.survey, self.area, tasks = survey, area, survey.tasks
        if area is not None:
            shapely.prepare(area)
        self.asked_m2 = float(self._m2_within(tasks.shapes).sum())
        if area is not None and self.asked_m2 < LEAST_M2:
            require_overlap(
                [area], shapely.box(*shapely.total_bounds(tasks.shapes)), "The area", "the project"
            )
            raise HubError(_("The area holds none of the project's ground."))
        rest = self._m2_within(tasks.unfinished)
        self.rest_m2 = float(rest.sum())
        self.test_area_share = float(rest[tasks.in_test_area].sum() / max(self.rest_m2, LEAST_M2))
        self.blocks = Blocks(
            survey.centres, survey.ground, tasks.by_block(rest), survey.drawn, survey.sampled
        )
        self.labels_asked = self._holds(survey.labels)
        self.finds_in_rest = self._holds(survey.finds) & ~survey.finds.is_finished

    def footing(self, has_model: bool, has_counted: bool) -> Footing:
        if self.rest_m2 < LEAST_M2:
            return Footing.EXACT
        if not has_counted:
            return Footing.NOT_COUNTED if has_model else Footing.NO_MODEL
        if self.test_area_share > MOST_UNDRAWABLE_SHARE:
            return Footing.IN_TEST_AREA
        found = obstacle(self.blocks)
        return OBSTACLES[found] if found else Footing.ESTIMATED

    def figure(self, footing: Footing, class_index: int | None, roofs: bool) -> Figure:
        """The number or the roof area of one class, or of all."""
        labels = self.survey.labels
        amounts = _amounts(labels, class_index, roofs) * self.labels_asked
        labelled, finished = amounts.sum(), amounts[labels.is_finished].sum()
        # An import keeps whole what crosses its edge, so some labels stand on unfinished ground.
        beyond = labelled - finished
        if footing in (Footing.NO_MODEL, Footing.NOT_COUNTED):
            return Figure(round(labelled))
        if footing == Footing.EXACT:
            return Figure(round(labelled), round(labelled))
        tally = self._tally(class_index, roofs)
        if footing != Footing.ESTIMATED:
            return Figure(round(labelled), round(finished + max(tally.predicted_in_rest.sum(), beyond)))
        unit = self._typical_roof(class_index) if roofs else 1
        low, value, high = estimate_rest(self.blocks, tally, self._tally(None, roofs), unit).bounds(beyond)
        return Figure(
            labelled=round(labelled),
            estimate=round(finished + value),
            low=max(round(labelled), math.floor(finished + low)),
            high=math.ceil(finished + high),
        )

    def outlook(self, total: Figure) -> Outlook | None:
        if not total.estimate:
            return None
        tally = self._tally(None, roofs=False)
        rest = estimate_rest(self.blocks, tally, tally, unit=1)
        return Outlook(rest.margin / total.estimate, rest.next_margin / total.estimate)

    def check(self, points: np.ndarray, total: Figure) -> PointCheck:
        tasks = self.survey.tasks
        require_overlap(
            list(points),
            shapely.box(*shapely.total_bounds(tasks.shapes)),
            "The file of points",
            "the project",
        )
        given = np.zeros(len(points), STRUCTURE)
        given["lon"], given["lat"] = shapely.get_coordinates(points).T
        placed = tasks.place(given)
        asked = self._holds(placed)
        inside = int(asked.sum())
        return PointCheck(
            points=inside,
            outside=len(points) - inside,
            on_finished_ground=int((asked & placed.is_finished).sum()),
            labels_on_finished_ground=int((self.labels_asked & self.survey.labels.is_finished).sum()),
            in_interval=None
            if total.low is None or total.high is None
            else total.low <= inside <= total.high,
        )

    def _m2_within(self, shapes: np.ndarray) -> np.ndarray:
        if self.area is None:
            return square_metres(shapes)
        parts = np.where(shapely.intersects(self.area, shapes), shapes, EMPTY)
        cut = ~shapely.is_empty(parts) & ~shapely.covers(self.area, parts)
        parts[cut] = shapely.intersection(parts[cut], self.area)
        return square_metres(parts)

    def _holds(self, placed: Placed) -> np.ndarray:
        if self.area is None:
            return np.ones(len(placed.block), bool)
        return shapely.intersects_xy(self.area, placed.structures["lon"], placed.structures["lat"])

    def _tally(self, class_index: int | None, roofs: bool) -> Tally:
        finds, labels, blocks = self.survey.finds, self.survey.labels, len(self.survey.ground)
        found = _amounts(finds, class_index, roofs)
        return Tally(
            predicted=np.bincount(finds.block, found, blocks),
            predicted_in_rest=np.bincount(finds.block, found * self.finds_in_rest, blocks),
            labelled=np.bincount(labels.block, _amounts(labels, class_index, roofs), blocks),
        )

    def _typical_roof(self, class_index: int | None) -> float:
        """The root mean square of the class's roofs or, if none has been seen, of all."""
        seen = (self.survey.labels, self.survey.finds)
        for index in (class_index, None):
            roofs = np.concatenate([_amounts(each, index, roofs=True) for each in seen])
            if roofs.any():
                return math.sqrt(np.mean(roofs[roofs > 0] ** 2))
        return 0


def _amounts(placed: Placed, class_index: int | None, roofs: bool) -> np.ndarray:
    """What each structure adds to a figure."""
    amounts = placed.structures["roof_m2"].astype(float) if roofs else np.ones(len(placed.block))
    return amounts if class_index is None else amounts * (placed.structures["class_index"] == class_index)
