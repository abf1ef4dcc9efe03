"""Learning each grader's reliability from all of a project's votes, and combining old votes again by it."""

import numpy as np
from django.db import transaction
from django.db.models import F

from hub.progress import Progress
from hub.projects.models import Project
from labeling.consensus import dawid_skene
from labeling.consensus.combining import combine
from labeling.consensus.rounds import record_consensus
from labeling.reviews.models import Reliability
from labeling.reviews.withdrawal import withdrawn_submissions
from labeling.tasks import leases, states
from labeling.tasks.models import Label, Level, Submission, Task

Kind = Submission.Kind
GROWTH = 1.25


def is_stale(project: Project) -> bool:
    """Whether there are many more votes than it was learned from, or the last ones have come."""
    if project.recipe.shape != "grade" or project.recipe.number:
        return False
    learned = Reliability.objects.filter(project=project).values_list("rounds", flat=True).first() or 0
    rounds = _rounds(project)
    return rounds > learned and (
        rounds >= GROWTH * learned or not project.tasks.filter(state__in=Task.TO_MAP).exists()
    )


def relearn(project: Project, progress: Progress) -> int:
    """Count the tasks whose grades or whose need of a validator changed. What was reviewed stays."""
    progress(0, "Weighing the graders")
    reliability = _learned(project)
    if reliability is None:
        return 0
    open_to_change = project.tasks.filter(
        latest__kind=Kind.CONSENSUS, latest__reviews=None, latest__is_random=False
    )
    keys, changed = list(open_to_change.values_list("pk", flat=True)), 0
    for done, key in enumerate(keys):
        progress(0.2 + 0.8 * done / len(keys), "Combining votes again")
        with transaction.atomic():
            project.lock()
            task = open_to_change.filter(~leases.held(), pk=key, state__in=["submitted", "accepted"]).first()
            changed += bool(task and _recombine(task, reliability))
    return changed


def _rounds(project: Project) -> int:
    return project.tasks.filter(latest__kind=Kind.CONSENSUS).count()


def _learned(project: Project) -> Reliability | None:
    names, rounds, withdrawn = project.recipe.class_names, _rounds(project), withdrawn_submissions(project)
    cast = Label.objects.filter(
        submission__task__project=project, submission__kind=Kind.VOTE, submission__author__isnull=False
    )
    rows = [
        (footprint, author, names.index(name))
        for submission, footprint, author, name in cast.values_list(
            "submission", "footprint", "submission__author", "class_name"
        )
        if submission not in withdrawn
    ]
    if not rows:
        return None
    votes = np.array(rows)
    (footprints, votes[:, 0]), (people, votes[:, 1]) = (
        np.unique(each, return_inverse=True) for each in votes.T[:2].copy()
    )
    places = {int(key): place for place, key in enumerate(footprints)}
    # An acceptance may only echo the consensus, so it takes a correction or an expert to settle a grade.
    checked = project.labels.filter(submission__kind=Kind.CORRECTION).exclude(
        class_name=F("source__class_name")
    )
    checked |= project.labels.filter(submission__task__level=Level.CONFIRMED)
    known = {
        places[key]: names.index(name)
        for key, name in checked.values_list("footprint", "class_name")
        if key in places
    }
    crowd = dawid_skene.fit(votes, len(footprints), len(people), len(names), known)
    facts = {
        "people": people.tolist(),
        "shares": crowd.shares.tolist(),
        "confusions": crowd.confusions.tolist(),
    }
    return Reliability.objects.update_or_create(project=project, defaults={**facts, "rounds": rounds})[0]


def _recombine(task: Task, reliability: Reliability) -> bool:
    old = task.latest
    assert old
    votes = list(task.submissions.filter(pk__in=old.votes).order_by("pk").prefetch_related("labels"))
    new = combine(task.project, votes, reliability)
    grades = {(label.footprint_id, label.class_name) for label in new.labels}
    if (
        grades == set(old.labels.values_list("footprint", "class_name"))
        and new.is_contested == old.needs_review
    ):
        return False
    record_consensus(task, votes, new, may_be_drawn=False)
    states.refresh(task.project, [task])
    return True
