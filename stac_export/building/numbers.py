"""What a release says of grades that are numbers."""

from collections.abc import Sequence

import numpy as np

from hub.recipes.recipe import Recipe
from labeling.tasks.exporting import grade_property

QUANTILES = {"min": 0, "p25": 0.25, "median": 0.5, "p75": 0.75, "max": 1}


def statistics_of(values: Sequence[float]) -> dict[str, float]:
    if not values:
        return {}
    found = dict(zip(QUANTILES, np.quantile(values, list(QUANTILES.values())), strict=True))
    found |= {"mean": np.mean(values), "stddev": np.std(values)}
    return {name: float(f"{value:.6g}") for name, value in found.items()}


def number_summary(recipe: Recipe, labels: Sequence[tuple[str, float]]) -> dict[str, object]:
    """From each label's split and number."""
    assert recipe.number
    groups = {"all": [value for _, value in labels]}
    for split, value in sorted(labels):
        groups.setdefault(split, []).append(value)
    return {
        **recipe.number.model_dump(),
        "property": grade_property(recipe),
        "statistics": {name: {"count": len(each), **statistics_of(each)} for name, each in groups.items()},
    }
