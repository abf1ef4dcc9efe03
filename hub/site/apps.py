from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate

from hub.geo.sqlite.rtree import ensure_indexes
from hub.jobs.signals import job_queued


def _dispatch(job_id: int, queue: str, **kwargs: object) -> None:
    from hub.site.celery import run_job

    run_job.apply_async([job_id], queue=queue)


class SiteConfig(AppConfig):
    name = "hub.site"

    def ready(self) -> None:
        from hub.site.checks import environment, services

        checks.register(environment.check_variables, "configuration")
        checks.register(services.check_services, "services")
        checks.register(environment.check_public_address, "configuration", deploy=True)
        # Django announces a migration once to each app that has models; any one of them will do.
        post_migrate.connect(ensure_indexes, sender=apps.get_app_config("projects"))
        job_queued.connect(_dispatch)
