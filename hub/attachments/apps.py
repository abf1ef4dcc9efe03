from typing import Any

from django.apps import AppConfig

from hub.footprints.signals import footprints_imported, footprints_moved


def _refill(project: Any, **kwargs: object) -> None:
    from hub.attachments.columns import note_change

    note_change(project)


class AttachmentsConfig(AppConfig):
    name = "hub.attachments"

    def ready(self) -> None:
        footprints_imported.connect(_refill)
        footprints_moved.connect(_refill)
