from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.models import Project
from stac_export.building.publishing import publish_release, report, require_publishable


@job_kind("Publish a release")
def publish(project: Project, progress: Progress, public: bool) -> str:
    return report(publish_release(project, progress, public))


def ask_to_publish(project: Project, public: bool) -> Job:
    require_publishable(project)
    return enqueue(publish, project, public=public)
