from django.apps import AppConfig

from hub.projects.signals import credits_wanted, made_sensitive


class ReleasesConfig(AppConfig):
    name = "stac_export"

    def ready(self) -> None:
        from stac_export.harvesting.credit import credits_due
        from stac_export.withdrawing import withdraw_details

        made_sensitive.connect(withdraw_details)
        credits_wanted.connect(credits_due)
