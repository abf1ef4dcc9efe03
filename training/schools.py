"""Which code does each job of learning for a project: the pixel learner's, or the object learner's."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.progress import Progress
from hub.projects.models import Project


@dataclass(frozen=True)
class School:
    train: Callable[[Project, Progress, bool], str]
    order: Callable[[Project, Progress], int]
    lenders: Callable[[Project], list[tuple[str, str]]]
    find_lender: Callable[[Project, str], object]
    borrow: Callable[[Project, str, Progress], str]


def require_shallow(project: Project, deep: bool) -> None:
    if deep and project.recipe.learner == "object":
        raise HubError(_("Deep training is for outlines, lines and areas. Train this project without it."))


def school_of(project: Project) -> School:
    """Each is imported only when it is asked for, since it brings its libraries."""
    if project.recipe.learner == "object":
        from training.grades import elsewhere
        from training.grades.asking import ask_for_grades
        from training.grades.rounds import train_round as train_on_grades

        return School(
            train_on_grades, ask_for_grades, elsewhere.lenders, elsewhere.find_lender, elsewhere.borrow
        )
    from training import borrowing
    from training.ordering import order_tasks
    from training.rounds import train_round

    return School(train_round, order_tasks, borrowing.lenders, borrowing.find_lender, borrowing.borrow)
