"""Bringing the hub and its twin in line: annotations come in, and no task stays open in both."""

from collections import Counter
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from hub.errors import HubError
from hub.progress import Progress
from hub.wording import counted
from labeling.bridges.models import Handout, Studio
from labeling.bridges.studio.client import talking_to
from labeling.bridges.studio.holds import holds_of
from labeling.bridges.studio.predictions import handout_named
from labeling.bridges.studio.receiving import Annotation, receive
from labeling.tasks.models import Submission

MOST_PROBLEMS = 5
# Each goes on from a count of tasks or annotations.
OUTCOMES = {
    "late": ("annotation", "kept as late work for a validator, because the task had moved on"),
    "removed": ("task", "taken back from Label Studio"),
    "begun": ("task", "left in Label Studio, where someone has begun"),
    "missing": ("task", "not found in Label Studio, and free again"),
    "foreign": ("task", "passed over, as not sent by this hub"),
    "failed": ("annotation", "not taken in, to be tried again at the next fetch"),
}


class RemoteTask(BaseModel):
    id: int
    data: dict[str, Any]
    annotations: list[dict[str, Any]] = []


def fetch(studio: Studio, progress: Progress, take_back: bool = False) -> list[str]:
    """With `take_back`, tasks that nobody has begun there are removed from there, and freed here."""
    progress(0, "Asking Label Studio")
    remote = _export(studio)
    tally: Counter[str] = Counter()
    found, problems = set(), []
    for done, each in enumerate(remote):
        progress(done / len(remote), f"Reading tasks: {done:,}")
        handout = handout_named(studio, each.data)
        if handout is None:
            tally["foreign"] += 1
            continue
        found.add(handout.lease_id)
        answers = [row for row in each.annotations if not row.get("was_cancelled")]
        problems += _take_in(studio, handout, answers, tally)
        if not answers and (take_back or _is_stale(handout)):
            tally[_remove(studio, handout, each.id)] += 1
    missing = set(holds_of(studio).values_list("pk", flat=True)) - found
    tally["missing"] = holds_of(studio).filter(pk__in=missing).update(ended=True)
    return [
        f"Fetched {counted(tally['new'], 'new submission')}.",
        *(f"{counted(tally[key], noun)} {text}." for key, (noun, text) in OUTCOMES.items() if tally[key]),
        *problems[:MOST_PROBLEMS],
    ]


def _export(studio: Studio) -> list[RemoteTask]:
    """In one piece: a task that slipped between two pages would be taken for deleted."""
    with talking_to(studio) as client:
        return TypeAdapter(list[RemoteTask]).validate_python(
            client.projects.exports.as_json(studio.remote_id)
        )


def _take_in(studio: Studio, handout: Handout, rows: list[dict[str, Any]], tally: Counter[str]) -> list[str]:
    """Returns what went wrong. The first annotation of a task is its answer, and any other is late work."""
    problems = []
    for row in sorted(rows, key=lambda row: str(row.get("created_at"))):
        try:
            if submission := receive(studio, handout, Annotation.model_validate(row)):
                tally["late" if submission.kind == Submission.Kind.LATE else "new"] += 1
        except (HubError, ValidationError) as error:
            cause = error if isinstance(error, HubError) else "It is not in Label Studio's format."
            problems.append(f"Task {handout.task_id}: {cause}")
            tally["failed"] += 1
    return problems


def _is_stale(handout: Handout) -> bool:
    """Whether the task is no longer waiting for Label Studio, as when labels were imported for it."""
    return handout.lease.ended or handout.task.latest_id != handout.start_id


def _remove(studio: Studio, handout: Handout, remote_id: int) -> str:
    with talking_to(studio) as client:
        # Someone may have begun since the export was made.
        now = client.tasks.get(str(remote_id))
        is_begun = bool(now.drafts or now.total_annotations)
        if not is_begun:
            client.tasks.delete(str(remote_id))
    if not is_begun or _is_stale(handout):
        holds_of(studio).filter(pk=handout.lease_id).update(ended=True)
    return "begun" if is_begun else "removed"
