from django.apps import AppConfig

from hub.projects.signals import made_sensitive


class ReleasesConfig(AppConfig):
    name = "stac_export"

    def ready(self) -> None:
        from stac_export.withdrawing import withdraw_details

        made_sensitive.connect(withdraw_details)
