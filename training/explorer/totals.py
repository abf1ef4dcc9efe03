"""Totals for each zone: people's grades as they are, and the model's for the rest, with intervals."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import shapely

from hub.projects.models import Project
from hub.recipes.numbers import limits
from training.counts.estimating import MOST_UNDRAWABLE_SHARE, OBSTACLES, Footing
from training.explorer.districts import districts_of, read_districts
from training.explorer.survey import Survey, survey_of
from training.explorer.zones import Zones, zones_of
from training.learners import correcting
from training.learners.correcting import Correction, Sample
from training.learners.counting import Blocks, Obstacle, obstacle

FEWEST_SAMPLED = 50
SEVERE, MEAN = "severe", "mean"


@dataclass(frozen=True)
class Figure:
    """A number of footprints, or a mean. Each is None where there is nothing to rest it on."""

    by_people: float | None
    estimate: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Row:
    kind: Literal["all", "zone", "outside"]
    name: str
    shape: shapely.Geometry | None
    footprints: int
    by_people: int
    by_model: int
    not_assessed: int
    footing: Footing
    figures: dict[str, Figure]
    """Under MEAN, or under SEVERE and each class's `key_of`."""

    @property
    def severe_share(self) -> float | None:
        """Of those that are assessed."""
        severe = self.figures[SEVERE].estimate if SEVERE in self.figures else None
        return None if severe is None else severe / (self.by_people + self.by_model)


@dataclass(frozen=True)
class Method:
    """How the rest is estimated, whatever the zones."""

    footing: Footing
    sampled: int
    sampled_blocks: int
    drawn_blocks: int
    truths: dict[str, np.ndarray]
    guesses: dict[str, np.ndarray]
    corrections: dict[str, Correction]


@dataclass(frozen=True)
class Totals:
    survey: Survey
    zones: Zones
    method: Method
    whole: Row
    rows: list[Row]
    """The worst or highest first, and last any that is for footprints in no zone."""


def key_of(class_name: str) -> str:
    return f"class_{class_name}"


def project_totals(
    project: Project, grid: int | None = None, column: str = "", file: Path | None = None
) -> Totals:
    """A file's districts take the place of the project's own, and are not kept."""
    survey = survey_of(project)
    districts = read_districts(file, survey.layout) if file else districts_of(project)
    return _totals(survey, zones_of(survey.layout, districts, grid, column))


@functools.lru_cache(maxsize=4)
def _totals(survey: Survey, zones: Zones) -> Totals:
    heads = [("zone", *each) for each in zip(zones.names, zones.shapes, strict=True)]
    *rows, outside = _rows(survey, zones.of_footprints, [*heads, ("outside", "", None)])
    (whole,) = _rows(survey, np.zeros_like(zones.of_footprints), [("all", "", None)])

    def rank(row: Row) -> float:
        value = next((row.figures[key].estimate for key in (SEVERE, MEAN) if key in row.figures), 0)
        return np.inf if value is None else -value

    rows = sorted(rows, key=rank) + [outside] * bool(outside.footprints)
    return Totals(survey, zones, _method(survey), whole, rows)


@functools.lru_cache(maxsize=2)
def _method(survey: Survey) -> Method:
    layout, recipe = survey.layout, survey.recipe
    sampled = layout.drawn & survey.is_finished & survey.is_fair
    if recipe.number:
        truths, guesses = {MEAN: survey.given_values}, {MEAN: survey.said.values}
    else:
        keys = [key_of(name) for name in recipe.class_names]
        truths = {SEVERE: survey.given_severe} if survey.has_severe else {}
        guesses = {SEVERE: survey.severe_chances} if survey.has_severe else {}
        truths |= {key: survey.given == index for index, key in enumerate(keys)}
        guesses |= dict(zip(keys, survey.said.chances.T, strict=True))
    guesses = {key: np.where(survey.is_seen, each, 0) for key, each in guesses.items()}

    blocks = _blocks(survey, sampled)
    corrections = {}
    if not survey.by_model.any():
        footing = Footing.EXACT
    elif found := Obstacle.TOO_FEW if sampled.sum() < FEWEST_SAMPLED else obstacle(blocks):
        footing = OBSTACLES[found]
    else:
        footing, sample = Footing.ESTIMATED, Sample(layout.unwrapped, sampled, survey.by_model)
        correct = correcting.correct_numbers if recipe.number else correcting.correct_chances
        corrections = {key: correct(sample, guesses[key], truths[key]) for key in truths}
        guesses = _reconciled(survey, {key: each.values for key, each in corrections.items()})
    size, sampled_blocks, drawn_blocks = (int(each.sum()) for each in (sampled, blocks.sampled, blocks.drawn))
    return Method(footing, size, sampled_blocks, drawn_blocks, truths, guesses, corrections)


def _blocks(survey: Survey, sampled: np.ndarray) -> Blocks:
    layout = survey.layout
    sums = functools.partial(np.bincount, layout.blocks)
    return Blocks(
        centres=np.column_stack([sums(axis) / sums() for axis in layout.unwrapped.T]),
        ground=sums(sampled),
        rest=sums(survey.by_model),
        drawn=sums(layout.drawn) > 0,
        sampled=sums(sampled) > 0,
    )


def _reconciled(survey: Survey, guesses: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each was corrected alone. Now a footprint's chances add up to 1, and its severe ones to SEVERE."""
    if survey.recipe.number:
        return {MEAN: guesses[MEAN].clip(*limits(survey.recipe.number))}
    severe = guesses.get(SEVERE, 0)
    for is_severe, share in [(True, severe), (False, 1 - severe)]:
        classes = survey.recipe.classes
        keys = [key_of(each.name) for each in classes if (each.severe and survey.has_severe) == is_severe]
        total = sum(guesses[key] for key in keys)
        guesses |= {key: guesses[key] * share / total for key in keys}
    return guesses


def _rows(survey: Survey, groups: np.ndarray, heads: list) -> list[Row]:
    method = _method(survey)
    sums = functools.partial(np.bincount, groups, minlength=len(heads))
    sizes, people, rest = sums(), sums(survey.by_people), sums(survey.by_model)

    footings = np.full(len(heads), method.footing, object)
    if method.footing == Footing.ESTIMATED:
        undrawable = sums(survey.by_model & survey.layout.in_test_area)
        footings[undrawable > MOST_UNDRAWABLE_SHARE * rest] = Footing.IN_TEST_AREA
    footings[rest == 0] = Footing.EXACT
    if survey.model is None:
        footings[people < sizes] = Footing.NO_MODEL

    columns, ceilings = {}, {}
    for key, truth in method.truths.items():
        given, guessed = (
            sums(np.where(survey.by_people, truth, 0)),
            sums(method.guesses[key] * survey.by_model),
        )
        bounds = np.full((2, len(heads)), np.nan)
        if correction := method.corrections.get(key):
            bounds[:] = correction.bounds(guessed, groups)
            bounds[:, footings != Footing.ESTIMATED] = np.nan
        table = np.array([given, given + guessed, *(given + bounds)])
        if key == SEVERE:
            ceilings = {key_of(each.name): table[3] for each in survey.recipe.classes if each.severe}
        table[3] = np.minimum(table[3], ceilings.get(key, np.inf))
        table[1:, people + rest == 0] = np.nan
        if number := survey.recipe.number:
            with np.errstate(invalid="ignore"):
                table = (table / [people, *[people + rest] * 3]).clip(*limits(number))
        columns[key] = [Figure(*(_plain(each, key) for each in figure)) for figure in table.T.tolist()]

    return [
        Row(
            kind,
            name,
            shape,
            footprints=int(sizes[index]),
            by_people=int(people[index]),
            by_model=int(rest[index]),
            not_assessed=int(sizes[index] - people[index] - rest[index]),
            footing=Footing(footings[index]),
            figures={key: figures[index] for key, figures in columns.items()},
        )
        for index, (kind, name, shape) in enumerate(heads)
    ]


def _plain(value: float, key: str) -> float | None:
    if value != value:
        return None
    return float(f"{value:.6g}") if key == MEAN else round(value)
