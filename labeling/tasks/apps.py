from typing import Any

from django.apps import AppConfig
from django.db.models import Q
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.footprints.signals import footprints_imported, footprints_leaving, footprints_moved
from hub.projects.signals import changing_look, discarding, policy_changed


def _keep_footprints(project: Any, **kwargs: object) -> list[str]:
    from labeling.tasks.importing import keep_footprints

    return keep_footprints(project)


def _find_work(project: Any, **kwargs: object) -> None:
    from labeling.tasks.grading import find_work

    find_work(project)


def _footprints_in_use(project: Any, keys: list[int], **kwargs: object) -> set[int]:
    from labeling.tasks.in_use import footprints_in_use

    return footprints_in_use(project, keys)


def _follow_policy(project: Any, **kwargs: object) -> None:
    from labeling.consensus.rounds import follow_settings

    follow_settings(project)


def _protect_work(project: Any, **kwargs: object) -> None:
    started = Q(submissions__isnull=False) | Q(leases__ended=False) | Q(parent__isnull=False)
    if project.tasks.filter(started).exists():
        raise Conflict(
            _("People have started work on %(project)s, so it cannot be discarded.") % {"project": project}
        )


def _protect_look(project: Any, **kwargs: object) -> None:
    if project.tasks.filter(submissions__isnull=False).exists():
        raise Conflict(_("Labels were made on these colours, so the bands can no longer be changed."))


class TasksConfig(AppConfig):
    name = "labeling.tasks"

    def ready(self) -> None:
        footprints_imported.connect(_keep_footprints)
        footprints_imported.connect(_find_work)
        footprints_moved.connect(_find_work)
        footprints_leaving.connect(_footprints_in_use)
        policy_changed.connect(_follow_policy)
        discarding.connect(_protect_work)
        changing_look.connect(_protect_look)
