"""Getting ground ready for clicks: first what someone waits for, then what is about to be mapped."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from hub.geo.plane import to_plane
from hub.progress import Progress
from hub.projects.models import Project
from labeling.tasks import leases
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Lease, Split, Task
from training.learners.tracing.grid import Place, found_by
from training.models import champion_of
from training.tracing.courtesy import model_is_busy
from training.tracing.models import Wish
from training.tracing.setups import Setup, setup_of

# Besides the tasks that are held, this many more for each mapper at work.
AHEAD_PER_MAPPER = 2
# As many tiles as one click can need, so that a new click waits for little else.
BATCH = 4


def wish_for(project: Project, places: Sequence[Place], clicked: bool) -> None:
    wishes = [Wish(project=project, column=column, row=row, clicked=clicked) for column, row in places]
    Wish.objects.bulk_create(wishes, ignore_conflicts=True)


def mappers_at_work(project: Project) -> int:
    return leases.live().filter(task__project=project, purpose=Lease.Purpose.MAP, is_ahead=False).count()


def next_tiles(setup: Setup) -> list[Place]:
    """The most urgent tiles that need work. With nobody mapping or asking, there are none."""
    wishes = setup.project.wishes.order_by("-clicked", "pk")[:BATCH]
    wished = [(wish.column, wish.row) for wish in wishes if wish.clicked == wishes[0].clicked]
    if wished or model_is_busy():
        return wished
    champion = champion_of(setup.project) if setup.asks_champion else None
    for task in _about_to_be_mapped(setup.project):
        places = setup.grid.places_for(to_plane(task.geometry))
        stale = setup.grid.lacking(places, found_by(champion.pk)) if champion else []
        if wanted := list(dict.fromkeys(setup.unready(places) + stale)):
            return wanted[:BATCH]
    return []


def prepare_ahead(project: Project, progress: Progress) -> int:
    """Work until nothing is wanted, and count the tiles done."""
    progress(0, "Loading the encoder")
    from training.tracing.tiles import prepare

    done: set[Place] = set()
    while places := next_tiles(setup := setup_of(project)):
        prepare(setup, places, setup.asks_champion, lambda *_: progress(0, f"Tiles ready: {len(done):,}"))
        for column, row in places:
            project.wishes.filter(column=column, row=row).delete()
        done.update(places)
    return len(done)


def _about_to_be_mapped(project: Project) -> list[Task]:
    count = mappers_at_work(project)
    if not count:
        return []
    tasks = project.tasks.filter(split=Split.TRAIN).only("geometry", "project")
    for_mapping = Exists(Lease.objects.filter(task=OuterRef("pk"), purpose=Lease.Purpose.MAP, ended=False))
    waiting = in_serving_order(tasks.filter(~leases.held(), state__in=Task.TO_MAP))
    return [*tasks.filter(leases.held(), for_mapping), *waiting[: AHEAD_PER_MAPPER * count]]
