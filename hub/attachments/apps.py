from typing import Any

from django.apps import AppConfig

from hub.footprints.signals import footprints_added, footprints_imported, footprints_moved


def _refill(project: Any, **kwargs: object) -> list[str]:
    from hub.attachments.filling import refill

    return refill(project)


class AttachmentsConfig(AppConfig):
    name = "hub.attachments"

    def ready(self) -> None:
        for signal in (footprints_added, footprints_imported, footprints_moved):
            signal.connect(_refill)
