from django.apps import AppConfig

from hub.footprints.signals import footprints_imported, footprints_moved


class ExplorerConfig(AppConfig):
    name = "training.explorer"

    def ready(self) -> None:
        from training.explorer.layout import outdate

        footprints_imported.connect(outdate)
        footprints_moved.connect(outdate)
