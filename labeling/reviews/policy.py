"""Whether a new submission waits for a validator."""

import random

from hub.accounts.models import User
from hub.projects.models import Policy, Project
from labeling.reviews.outcome import outcome_of
from labeling.tasks.models import Submission

CLEAN_RUN = 3
SAMPLED_SHARE = 0.2


def needs_review(project: Project, author: User) -> bool:
    if project.policy == Policy.SAMPLE:
        return not is_trusted(project, author) or random.random() < SAMPLED_SHARE
    return project.policy == Policy.REVIEW


def is_trusted(project: Project, author: User) -> bool:
    """Whether their last few reviewed submissions to this project were all accepted as they stood."""
    mapped = Submission.objects.filter(author=author, task__project=project, kind=Submission.Kind.MAPPED)
    reviewed = mapped.filter(reviews__isnull=False)
    recent = reviewed.only("needs_review").order_by("-pk").distinct().prefetch_related("reviews")
    return sum(outcome_of(each).accepted_id == each.pk for each in recent[:CLEAN_RUN]) == CLEAN_RUN
