from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

from hub.geo.sqlite.rtree import ensure_indexes
from hub.jobs.signals import job_queued


def _dispatch(job_id: int, queue: str, **kwargs: object) -> None:
    from hub.site.celery import run_job

    run_job.apply_async([job_id], queue=queue)


class SiteConfig(AppConfig):
    name = "hub.site"

    def ready(self) -> None:
        # Django announces a migration once to each app that has models; any one of them will do.
        post_migrate.connect(ensure_indexes, sender=apps.get_app_config("projects"))
        job_queued.connect(_dispatch)
