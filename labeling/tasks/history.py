"""What each person may see of a task's history."""

from hub.accounts.models import Role, User
from hub.projects.roles import has_role
from labeling.reviews.outcome import HISTORY
from labeling.tasks.models import Submission, Task

Kind = Submission.Kind


def history_for(task: Task, user: User) -> list[Submission]:
    """Oldest first. Votes are secret while more may come, and only experts learn which tasks are gold."""
    submissions = task.submissions.select_related("author").order_by("pk")
    submissions = submissions.prefetch_related("labels", "reviews__reviewer", *HISTORY)
    if not has_role(user, task.project, Role.EXPERT):
        submissions = submissions.exclude(kind__in=[Kind.GOLD, Kind.DROPPED])
    return [
        each
        for each in submissions
        if each.kind not in (Kind.VOTE, Kind.DROPPED) or each.author == user or task.state not in Task.TO_MAP
    ]
