"""A task with a known answer shows how someone works only while they cannot tell it from any other."""

from hub.projects.models import Policy
from labeling.tasks.models import Submission

GOLD = "gold"


def disguise(submission: Submission, policy: str) -> None:
    """Make it look as a mapped one would under this policy. It is never saved."""
    if submission.kind == GOLD:
        submission.kind = Submission.Kind.MAPPED
        submission.needs_review |= policy == Policy.REVIEW
