from hub.accounts.audit.recording import Actor
from hub.accounts.models import Agent, User
from hub.jobs.kinds import RELEASES, job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.models import Project
from stac_export.building.publishing import has_news, publish_release, report, require_publishable
from training.models import champion_of


@job_kind("Publish a release", RELEASES)
def publish(
    project: Project,
    progress: Progress,
    public: bool,
    predictions: bool = False,
    if_new: bool = False,
    asker: int | None = None,
) -> str:
    by: Actor = Agent.COMMAND if asker is None else User.objects.filter(pk=asker).first() or Agent.PERSON
    if if_new:
        by = Agent.SCHEDULE
        # A standing order takes predictions only once there can be any.
        predictions = predictions and not project.is_sensitive and champion_of(project) is not None
        if not has_news(project, public, predictions):
            return "There is nothing new to publish."
    return report(publish_release(project, progress, public, predictions, by))


def ask_to_publish(project: Project, by: User, public: bool, predictions: bool = False) -> Job:
    require_publishable(project, predictions)
    return enqueue(publish, project, public=public, predictions=predictions, asker=by.pk)
