"""Which footprints cannot be removed, because people's work rests on them."""

from collections.abc import Sequence

import shapely
from django.db.models import Exists, OuterRef

from hub.footprints.models import Footprint
from hub.geo.matching import as_array
from hub.projects.models import Project
from hub.runs import in_runs
from labeling.tasks.models import Label, Lease, Submission


def footprints_in_use(project: Project, keys: Sequence[int]) -> set[int]:
    """Those with a label, and those in a task that someone has had: even a late answer may name them."""
    had = project.tasks.filter(
        Exists(Lease.objects.filter(task=OuterRef("pk"), given_back=False))
        | Exists(Submission.objects.filter(task=OuterRef("pk"), author__isnull=False))
    )
    ground = shapely.STRtree(list(had.filter(is_batch=False).values_list("geometry", flat=True)))
    used = set[int]()
    for run in in_runs(keys):
        footprints = Footprint.objects.filter(pk__in=run)
        used.update(Label.objects.filter(footprint__in=run).values_list("footprint", flat=True))
        used.update(footprints.filter(placement__batch__in=had).values_list("pk", flat=True))
        names, shapes = zip(*footprints.values_list("pk", "geometry"), strict=True)
        used.update(names[at] for at in ground.query(as_array(shapes), "intersects")[0])
    return used
