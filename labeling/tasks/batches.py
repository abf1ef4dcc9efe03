"""The batches in which a model asks for the footprints that would teach it most."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from hub.projects.models import Project
from hub.runs import in_runs
from labeling.tasks import gathering, grading, priorities
from labeling.tasks.models import Label, Lease, Placement, Split, Submission, Task

Kind = Submission.Kind


def askable(project: Project) -> list[int]:
    """Footprints that may go in a new batch: in the train split, never answered, and in nobody's hands."""
    return list(_askable(project).order_by("pk").values_list("pk", flat=True))


@transaction.atomic
def ask_about(project: Project, batches: Sequence[Sequence[int]]) -> list[Task]:
    """Replace the model's untouched batches with these, less any footprint that is no longer askable."""
    project.lock()
    wanted = list(dict.fromkeys(key for batch in batches for key in batch))
    tile_of: dict[int, int | None] = {}
    for keys in in_runs(wanted):
        tile_of |= dict(_askable(project).filter(pk__in=keys).values_list("pk", "tile"))
    tiles = set(tile_of.values())
    members = [[key for key in dict.fromkeys(batch) if tile_of.pop(key, 0) != 0] for batch in batches]

    earlier = list(gathering.untouched_batches(project).filter(is_asked=True).values_list("pk", flat=True))
    asked = gathering.new_batches(project, list(filter(None, members)), Split.TRAIN, is_asked=True)
    tiles |= _hand_back(project, Placement.objects.filter(batch__in=earlier))
    gathering.drop_empty(project)
    for keys in in_runs(list(tiles)):
        grading.note_what_is_left(project, project.tasks.filter(pk__in=keys))
    priorities.bring_forward(project, asked)
    return asked


def footprints_by_split(project: Project) -> dict[str, list[int]]:
    """A footprint has the split of the task that graded it, or else is to. Some lie on no task."""
    placed = Placement.objects.filter(footprint__project=project).order_by("pk")
    splits = dict(placed.values_list("pk", Coalesce("batch__split", "tile__split")))
    splits |= dict(project.labels.values_list("footprint", "submission__task__split"))
    return {split: [key for key, own in splits.items() if own == split and key] for split in Split.values}


def groups_of(project: Project) -> dict[int, str]:
    """Footprints that are alike for being near: a table's groups, or else the blocks of tiles."""
    if project.is_table:
        return dict(project.footprints.values_list("pk", "group"))
    placed = Placement.objects.filter(tile__project=project)
    return {key: str(block) for key, block in placed.values_list("pk", "tile__block")}


def _askable(project: Project) -> QuerySet[Placement]:
    return Placement.objects.filter(
        Q(batch=None, tile__in=_free_tiles(project))
        | Q(batch__in=gathering.untouched_batches(project).filter(split=Split.TRAIN)),
        ~Exists(Label.objects.filter(footprint=OuterRef("pk"))),
    )


def _free_tiles(project: Project) -> QuerySet[Task]:
    """Train tiles whose footprints may come and go. A lapsed lease still holds: its answer would count."""
    by_nobody = Q(kind=Kind.IMPORTED) | Q(kind=Kind.UNFINISHED, author=None, lease=None)
    return project.tasks.filter(
        ~Exists(Lease.objects.filter(task=OuterRef("pk"), ended=False)),
        ~Exists(Submission.objects.filter(~by_nobody, task=OuterRef("pk"))),
        state__in=[Task.State.OPEN, Task.State.IDLE],
        split=Split.TRAIN,
        is_batch=False,
    )


def _hand_back(project: Project, unwanted: QuerySet[Placement]) -> set[int | None]:
    """Each goes back to its tile, unless work there has gone on without it. Gives the tiles that gain."""
    home = unwanted.filter(tile__in=_free_tiles(project), is_district=False)
    tile_of = dict(home.values_list("pk", "tile"))
    gathering.move(dict.fromkeys(tile_of))
    priority = unwanted.aggregate(most=Max("tile__priority", default=0))["most"]
    gathering.shelve(
        project, list(unwanted.order_by("pk").values_list("pk", flat=True)), Split.TRAIN, priority
    )
    return set(tile_of.values())
