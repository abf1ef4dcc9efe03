"""Importing datasets in the background. What can be refused at once, is."""

from hub.errors import Conflict
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.models import Project
from stac_export.harvesting.as_labels import import_as_labels, require_fit
from stac_export.harvesting.as_model import import_as_model, require_takeable
from stac_export.harvesting.as_project import import_as_project, require_makeable
from stac_export.harvesting.models import Dataset


def queue_labels(dataset: Dataset, project: Project, train_on_test: bool = False, as_class: str = "") -> Job:
    require_fit(dataset, project)
    return enqueue(
        harvest_labels, project, dataset=dataset.pk, train_on_test=train_on_test, as_class=as_class
    )


def queue_project(dataset: Dataset, slug: str, recipe: str = "", as_class: str = "") -> Job:
    require_makeable(dataset, slug, recipe)
    return enqueue(harvest_project, None, dataset=dataset.pk, slug=slug, recipe=recipe, as_class=as_class)


def queue_model(dataset: Dataset, name: str) -> Job:
    require_takeable(dataset, name)
    return enqueue(harvest_model, None, dataset=dataset.pk, name=name)


@job_kind("Import a dataset's labels")
def harvest_labels(
    project: Project, progress: Progress, dataset: int, train_on_test: bool, as_class: str
) -> str:
    return "\n".join(import_as_labels(_listed(dataset), project, progress, train_on_test, as_class))


@job_kind("Import a dataset as a project")
def harvest_project(
    project: None, progress: Progress, dataset: int, slug: str, recipe: str, as_class: str
) -> str:
    return "\n".join(import_as_project(_listed(dataset), slug, progress, recipe, as_class))


@job_kind("Import a dataset's model")
def harvest_model(project: None, progress: Progress, dataset: int, name: str) -> str:
    return "\n".join(import_as_model(_listed(dataset), name, progress))


KINDS = [each.name for each in (harvest_labels, harvest_project, harvest_model)]


def _listed(key: int) -> Dataset:
    dataset = Dataset.objects.filter(pk=key).first()
    if dataset is None:
        raise Conflict("The dataset is no longer listed: its source has dropped it, or has been removed.")
    return dataset
