"""Having people grade the footprints that would teach the model most."""

import numpy as np

from hub.progress import Progress, stage
from hub.projects.models import Project
from hub.runs import in_runs
from labeling.tasks import gathering, leases
from labeling.tasks.batches import ask_about, askable
from labeling.tasks.models import Split
from training.grades.assessment import NOT_ASSESSED, assessment_of
from training.grades.things import Things
from training.learners.objects.choosing import interest_in, looks_of, most_useful

FEWEST_BATCHES, MOST_BATCHES = 3, 40


def ask_for_grades(project: Project, progress: Progress) -> int:
    """Put them in batches at the head of the queue, and count those."""
    things = Things(project)
    evidence, _ = things.evidence(stage(progress, 0, 0.9))
    progress(0.9, "Choosing footprints")
    looks, is_free = looks_of(evidence), np.isin(things.ids, askable(project))
    free = np.flatnonzero(is_free & evidence.is_assessable)
    if not len(free) or not looks.shape[1]:
        return 0
    interest, said = np.ones(len(free)), assessment_of(project)
    if said and (is_said := (said := said.of(things.ids[free])).grades != NOT_ASSESSED).any():
        interest[is_said] = interest_in(said.chances[is_said])
    # What is being graded, or waits for a review, need not be asked again in other words.
    known = np.flatnonzero(~is_free & (things.splits == Split.TRAIN) & evidence.is_assessable)
    # Enough for everyone at work to have another, before the next model asks afresh.
    batches = np.clip(2 * leases.live().filter(task__project=project).count(), FEWEST_BATCHES, MOST_BATCHES)
    chosen = things.ids[most_useful(looks, known, free, interest, batches * gathering.SIZE)].tolist()
    return len(ask_about(project, list(in_runs(chosen, gathering.SIZE))))
