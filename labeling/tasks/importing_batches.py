"""Storing imported grades of footprints that are in batches. Call it under the project's lock."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set

from hub.projects.models import Project
from hub.runs import in_runs
from labeling.tasks import gathering
from labeling.tasks.answers import carried
from labeling.tasks.models import Label, Placement, Submission, Task
from labeling.tasks.recording import record

REPLACED = "of an earlier import replaced"
BY_PEOPLE = "left out: people have already mapped their task"


def batches_of(project: Project) -> dict[int, int]:
    """The batch of each footprint that is in one."""
    return dict(Placement.objects.filter(batch__project=project).values_list("pk", "batch"))


def store_in_batches(
    project: Project, labels: Sequence[Label], erased: Set[int], by_people: Set[int], notes: Counter[str]
) -> tuple[list[Label], list[Task]]:
    """Record these grades, and take back the `erased` footprints'. Gives what was stored, and where."""
    new = {label.footprint.pk: label for label in labels if label.footprint}
    _set_apart(project, new.keys())
    members = defaultdict(list)
    for key, holder in batches_of(project).items():
        members[holder].append(key)
    spoken_for = {*new, *erased}
    wanted = [batch for batch, keys in members.items() if not spoken_for.isdisjoint(keys)]
    stored, changed = [], []
    for batch in project.tasks.in_bulk(wanted).values():
        given = [new[key] for key in members[batch.pk] if key in new]
        if batch.pk in by_people:
            notes[BY_PEOPLE] += len(given)
            continue
        earlier = list(batch.accepted.labels.order_by("pk")) if batch.accepted else []
        kept = [carried(each) for each in earlier if each.footprint_id not in spoken_for]
        notes[REPLACED] += len(earlier) - len(kept)
        is_whole = len(kept) + len(given) == len(members[batch.pk])
        record(batch, kept + given, kind=Submission.Kind.IMPORTED, ground=None, is_whole=is_whole)
        stored += given
        changed.append(batch)
    return stored, changed


def _set_apart(project: Project, graded: Set[int]) -> None:
    """Give them batches of their own, so that their fellows stay free for a model to ask about."""
    waiting = Placement.objects.filter(batch__in=gathering.untouched_batches(project)).order_by("batch", "pk")
    rows = list(waiting.values_list("pk", "batch", "batch__split"))
    mixed, by_split = {batch for key, batch, _ in rows if key not in graded}, defaultdict(list)
    for key, batch, split in rows:
        if key in graded and batch in mixed:
            by_split[split].append(key)
    for split, keys in by_split.items():
        gathering.new_batches(project, list(in_runs(keys, gathering.SIZE)), split)
