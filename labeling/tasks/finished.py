"""Ground truth: the accepted labels, and the ground where nothing else can be.

Training and releases both read it from here, so a mask says exactly what a model was taught.
"""

from collections.abc import Collection
from dataclasses import dataclass

import shapely
from django.db.models import F, QuerySet

from hub.geo.lines import HALF_WIDTH_METRES, body
from hub.geo.matching import as_array
from hub.geo.plane import grown
from hub.geo.polygons import EMPTY, joined, polygon_parts, reaches_into, without_slivers
from hub.projects.models import Project
from labeling.tasks.models import Label, Split, Submission
from labeling.tasks.surroundings import MARGIN_METRES, stretches_on, unanswered

# Closes the hairlines that rounding leaves between two tasks.
HAIRLINE_METRES = 0.02


@dataclass(frozen=True)
class Truth:
    """All geometry is in longitude and latitude."""

    labels: list[Label]
    """Those that reach into the finished ground, whole, whichever task owns them."""
    ground: shapely.Geometry
    """Finished ground."""
    certain: shapely.Geometry
    """The part of it where every object has a label, so that the rest is background."""

    @property
    def known(self) -> shapely.Geometry:
        """Where a pixel's class is known: certain ground, and any finished ground under a label."""
        doubtful = self.ground - self.certain
        shapely.prepare(doubtful)
        bodies = (body(label.geometry) for label in self.labels)
        under = [shape & doubtful for shape in bodies if doubtful.intersects(shape)]
        return _area(joined([self.certain, *under]))


def truth(
    project: Project, splits: Collection[str] = tuple(Split), within: shapely.Geometry | None = None
) -> Truth:
    """The truth on these splits' ground, optionally only inside a window.

    Unless the test split is asked for, its labels are withheld even where they reach into other ground.
    """
    tasks = project.tasks.filter(accepted__isnull=False, split__in=splits, is_batch=False)
    if within is not None:
        tasks = tasks.filter(geometry__intersects=within)
    rows = list(tasks.values_list("accepted__kind", "accepted__ground"))
    ground = _closed(joined([*(shape for _, shape in rows), *batched_ground(project, splits, within)]))
    if within is not None:
        ground = _area(ground & within)
    if ground.is_empty:
        return Truth([], EMPTY, EMPTY)
    shapely.prepare(ground)

    window = grown(ground.envelope, MARGIN_METRES + project.recipe.reach_metres)
    near = list(
        project.labels.filter(geometry__bboverlaps=window).annotate(split=F("submission__task__split"))
    )
    reaching = [
        label
        for label in sorted(near, key=lambda each: each.pk)
        if reaches_into(body(label.geometry), ground)
    ]
    withheld = {label for label in reaching if label.split == Split.TEST and Split.TEST not in splits}
    labels: list[Label] = [label for label in reaching if label not in withheld]

    # An import holds every object that reaches into its ground. A mapper draws only those that the task owns.
    by_hand = joined([shape for kind, shape in rows if kind != Submission.Kind.IMPORTED])
    reach = max(project.recipe.reach_metres, HALF_WIDTH_METRES * (project.recipe.shape == "line"))
    strip = grown(_unfinished_beside(project, by_hand, reach), reach) & by_hand
    gone = project.tasks.filter(geometry__bboverlaps=window).values_list("accepted__gone", flat=True)
    footprints = [
        each
        for each in project.footprints.filter(geometry__bboverlaps=window)
        if ground.intersects(each.geometry)
    ]
    # A road is answered for stretch by stretch, so only its part on this ground can have been.
    pending = stretches_on(footprints, ground) if project.recipe.is_cut else footprints
    bare = unanswered(pending, near, (key for keys in gone for key in keys or ()))
    doubtful = joined([_area(strip), *(body(each.geometry) for group in (bare, withheld) for each in group)])
    return Truth(labels, ground, _area(ground - doubtful))


def batched_ground(
    project: Project, splits: Collection[str], within: shapely.Geometry | None = None
) -> list[shapely.Geometry]:
    """A batch finishes the ground under its labels, as far as that is in its own split."""
    if project.recipe.shape != "grade":
        return []
    labels, tiles = batch_labels(project), project.tasks.filter(is_batch=False)
    if within is not None:
        labels, tiles = labels.filter(geometry__bboverlaps=within), tiles.filter(geometry__intersects=within)
    found = []
    for split in splits:
        if shapes := list(labels.filter(submission__task__split=split).values_list("geometry", flat=True)):
            grounds = as_array(list(tiles.filter(split=split).values_list("geometry", flat=True)))
            i, j = shapely.STRtree(grounds).query(shapes, predicate="intersects")
            found += [_area(each) for each in shapely.intersection(as_array(shapes)[i], grounds[j])]
    return found


def batch_labels(project: Project) -> QuerySet[Label]:
    return project.labels.filter(submission__task__is_batch=True, geometry__isnull=False)


def _unfinished_beside(project: Project, ground: shapely.Geometry, reach: float) -> shapely.Geometry:
    if ground.is_empty:
        return EMPTY
    beside = project.tasks.filter(geometry__intersects=grown(ground, reach))
    rows = beside.exclude(accepted__is_whole=True).values_list("geometry", "accepted__ground")
    return joined([shape if done is None else without_slivers(shape - done) for shape, done in rows])


def _closed(ground: shapely.Geometry) -> shapely.Geometry:
    return grown(grown(ground, HAIRLINE_METRES), -HAIRLINE_METRES)


def _area(shape: shapely.Geometry) -> shapely.Geometry:
    """Overlays can leave stray lines and points beside the polygons."""
    parts = polygon_parts(shape)
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
