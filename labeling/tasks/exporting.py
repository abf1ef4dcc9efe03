"""Accepted labels as they leave the hub: each object whole, once, and traceable but pseudonymous."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from django.db.models import F, QuerySet
from scipy import sparse

from hub.geo.geojson import Feature
from hub.geo.lines import STUB_METRES, chains, is_line, line_parts
from hub.geo.plane import grown
from hub.geo.polygons import joined, only_polygons, polygon_parts
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from labeling.reviews.models import Review
from labeling.tasks.models import Label

CLASS_COLUMN, VALUE_COLUMN = "class", "value"
# These say who did what where. All other properties say what a thing is.
TRACEABLE = {
    "origin",
    "agreement",
    "level",
    "split",
    "task",
    "submission",
    "reviews",
    "author",
    "model",
    "traced",
    "footprint",
}
# About a millimetre: a corner that bends less is only where a border was.
STRAIGHT_DEGREES = 1e-8


def grade_property(recipe: Recipe) -> str:
    """Where exports hold a grade: in the recipe's column, unless that name has another use there."""
    if recipe.column.casefold() not in {*TRACEABLE, CLASS_COLUMN, "license", "clipped", "id", "fid", "geom"}:
        return recipe.column
    return VALUE_COLUMN if recipe.number else CLASS_COLUMN


def label_features(project: Project, labels: QuerySet[Label]) -> Iterator[Feature]:
    rows = labels.annotate(
        task_id=F("submission__task"),
        split=F("submission__task__split"),
        level=F("submission__task__level"),
        author_id=F("submission__author"),
        model_id=F("suggestion__model_id"),
        traced=F("suggestion__traced"),
        source_ref=F("footprint__source_id"),
    )
    reviews: dict[int, list[int]] = {}
    recipe = project.recipe
    column = grade_property(recipe) if recipe.shape == "grade" else CLASS_COLUMN
    for label in rows.order_by("pk").iterator(2000):
        if label.submission_id not in reviews:
            reviews[label.submission_id] = _reviews_of(label.submission_id)
        yield (
            label.pk,
            label.geometry,
            {
                **label.attributes,
                CLASS_COLUMN: label.class_name,
                column: label.value if recipe.number else label.class_name,
                "origin": label.origin,
                "level": label.level,
                "agreement": label.agreement,
                "split": label.split,
                "license": label.licence,
                "task": label.task_id,
                "submission": label.submission_id,
                "reviews": reviews[label.submission_id],
                "author": label.author_id and project.pseudonym(label.author_id),
                "model": label.model_id,
                "traced": bool(label.traced),
                "footprint": label.source_ref,
            },
        )


def exported_features(project: Project, labels: QuerySet[Label]) -> Iterator[Feature]:
    features = label_features(project, labels)
    return _joined(features) if project.recipe.is_cut else features


def _joined(features: Iterator[Feature]) -> Iterator[Feature]:
    """Lines and areas are stored cut at borders. Pieces that agree are joined, and lose what differs."""
    groups: dict[str, list[Feature]] = defaultdict(list)
    for key, shape, properties in features:
        alike = json.dumps({k: v for k, v in properties.items() if k not in TRACEABLE}, sort_keys=True)
        groups[alike] += [(key, part, properties) for part in line_parts(shape) or polygon_parts(shape)]
    for pieces in groups.values():
        keys, shapes, rows = zip(*pieces, strict=True)
        join = chains if is_line(shapes[0]) else _regions
        for members, whole in join(shapes, [row["task"] for row in rows]):
            first, *rest = (rows[index] for index in members)
            shared = {k: v if all(row[k] == v for row in rest) else None for k, v in first.items()}
            yield None, whole, {**shared, "labels": list(dict.fromkeys(keys[index] for index in members))}


def _regions(
    areas: Sequence[shapely.Geometry], sides: Sequence[object]
) -> list[tuple[list[int], shapely.Geometry]]:
    """Joins areas of different sides that meet, closing the hairline between. Gives each result's members."""
    wider = [grown(area, STUB_METRES) for area in areas]
    pairs = shapely.STRtree(areas).query(wider, "intersects")
    pairs = pairs[:, np.not_equal(*np.array(sides)[pairs])]
    links = sparse.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(areas),) * 2)
    groups = defaultdict(list)
    for index, group in enumerate(sparse.csgraph.connected_components(links, directed=False)[1]):
        groups[group].append(index)

    def whole(members: list[int]) -> shapely.Geometry:
        if len(members) == 1:
            return areas[members[0]]
        closed = grown(joined([wider[index] for index in members]), -STUB_METRES)
        return only_polygons(shapely.make_valid(closed.simplify(STRAIGHT_DEGREES)))

    return [(members, whole(members)) for members in groups.values()]


def _reviews_of(submission_id: int) -> list[int]:
    """The reviews of this submission or, if it is a correction, of the one that it corrects."""
    corrected = Review.objects.filter(correction=submission_id).values_list("submission", flat=True).first()
    return list(Review.objects.filter(submission=corrected or submission_id).values_list("pk", flat=True))
