"""Making a release. Nothing of it is served until the last step, which is one small write."""

import itertools
import json
import secrets
import shutil
import tempfile

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.files import stored_path
from hub.imagery.models import Imagery
from hub.progress import Progress, stage
from hub.projects.models import Project
from stac_export.building.chips import accepted_tasks
from stac_export.building.contents import Contents
from stac_export.building.draft import Draft
from stac_export.building.snapshot import snapshot
from stac_export.building.terms import terms_for
from stac_export.models import Collection, Item, Release

# Each batch is a transaction of its own, so that mappers' submissions get in between.
BATCH = 500


def why_never_published(project: Project) -> str:
    """Blank if the project's kind of labels can be released. Chips and masks are made of outlines."""
    if project.recipe.shape == "outline":
        return ""
    return _("Only outlines can be published as a release, but this project's labels can still be exported.")


def require_publishable(project: Project) -> None:
    if reason := why_never_published(project):
        raise Conflict(reason)
    grounds = accepted_tasks(project).values_list("accepted__ground", flat=True)
    if all(ground.is_empty for ground in grounds.iterator(20)):
        raise Conflict(
            _(
                "There is nothing to publish yet: %(project)s has no accepted work. "
                "Map and review a task, or import labels."
            )
            % {"project": project}
        )


def publish_release(project: Project, progress: Progress, public: bool) -> Release:
    """Call it as a job, so that no other build of the project is running."""
    progress(0, "Gathering accepted work")
    _clear_leftovers(project)
    folder = f"{_releases_folder(project)}/{secrets.token_hex(8)}"
    try:
        stored_path(folder).mkdir(parents=True)
        with tempfile.TemporaryFile("w+", encoding="utf-8", dir=stored_path(folder)) as spool:
            with snapshot():
                require_publishable(project)
                contents = Contents(_draft(project, folder, public), spool)
                contents.write(stage(progress, 0.01, 0.95))
                held = sorted(accepted_tasks(project).values_list("accepted", flat=True))
            release = _store(contents, folder, public, held, progress)
        progress(0.99, "Listing the release")
        if not Release.objects.filter(pk=release.pk, folder=folder).update(is_complete=True):
            raise Conflict("Another build of this release has taken over.")
    except BaseException:
        _discard(folder)
        raise
    release.refresh_from_db()
    return release


def report(release: Release) -> str:
    summary = release.summary
    model = f", and model {summary['model']['version']}" if summary["model"] else ""
    headline = (
        f"Published {release} as a {'public' if release.is_public else 'private'} release: "
        f"{summary['labels']:,} labels on {summary['chips']:,} chips{model}. "
        f"Its page is {release.get_absolute_url()}"
    )
    return "\n".join([headline, *release.notes])


def _draft(project: Project, folder: str, public: bool) -> Draft:
    imagery = project.layers.defer("coverage").get(role=Imagery.Role.CURRENT)
    label_licences = set(project.labels.values_list("licence", flat=True).distinct())
    return Draft(
        project=project,
        version=project.releases.aggregate(last=Max("version", default=0))["last"] + 1,
        root=stored_path(folder),
        imagery=imagery,
        terms=terms_for(imagery, label_licences, public),
        created_at=timezone.now().replace(microsecond=0),
    )


def _store(contents: Contents, folder: str, public: bool, held: list[int], progress: Progress) -> Release:
    draft = contents.draft
    release = Release.objects.create(
        name=draft.name,
        project=draft.project,
        version=draft.version,
        is_public=public,
        folder=folder,
        title=draft.title,
        description=draft.project.description,
        tags=draft.tags,
        summary=contents.summary,
        notes=contents.notes,
        submission_ids=held,
        size=sum(path.stat().st_size for path in draft.root.rglob("*") if path.is_file()),
        created_at=draft.created_at,
    )
    collections = {
        document["id"]: release.collections.create(
            name=document["id"], kind=kind, extent=contents.extent, document=json.dumps(document)
        )
        for kind in Collection.Kind
        if (document := contents.collections.get(kind))
    }
    items = contents.items()
    while batch := list(itertools.islice(items, BATCH)):
        progress(0.96, "Indexing items")
        Item.objects.bulk_create(Item.from_document(collections[item["collection"]], item) for item in batch)
    return release


def _releases_folder(project: Project) -> str:
    return f"{project.folder}/releases"


def _clear_leftovers(project: Project) -> None:
    """Remove what builds that were killed left behind."""
    parent = _releases_folder(project)
    on_disk = {f"{parent}/{path.name}" for path in stored_path(parent).glob("*")}
    for folder in on_disk.union(project.releases.values_list("folder", flat=True)):
        _discard(folder)


def _discard(folder: str) -> None:
    """Remove a build's rows and files, unless it was published."""
    if Release.objects.published().filter(folder=folder).exists():
        return
    Release.objects.filter(folder=folder).delete()
    shutil.rmtree(stored_path(folder), ignore_errors=True)
