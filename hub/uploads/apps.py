from django.apps import AppConfig

from hub.jobs.signals import job_done


class UploadsConfig(AppConfig):
    name = "hub.uploads"

    def ready(self) -> None:
        from hub.uploads.keeping import discard_used

        job_done.connect(discard_used)
