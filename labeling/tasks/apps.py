from typing import Any

from django.apps import AppConfig

from hub.footprints.signals import footprints_imported


def _keep_footprints(project: Any, **kwargs: object) -> list[str]:
    from labeling.tasks.importing import keep_footprints

    return keep_footprints(project)


class TasksConfig(AppConfig):
    name = "labeling.tasks"

    def ready(self) -> None:
        footprints_imported.connect(_keep_footprints)
