"""Making a release. Nothing of it is served until the last step, which is one small write."""

import itertools
import json
import secrets
from pathlib import Path

import shapely
from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent
from hub.errors import Conflict
from hub.files import scratch_folder
from hub.geo.polygons import EMPTY
from hub.imagery.models import Imagery
from hub.jobs.runner import land
from hub.progress import Progress, stage
from hub.projects.models import Project
from hub.snapshot import snapshot
from hub.storage.files import discard, folders_in, storing
from hub.wording import counted
from stac_export.building.chips import accepted_tasks
from stac_export.building.contents import Contents
from stac_export.building.draft import Draft
from stac_export.building.facts import fingerprint
from stac_export.building.terms import terms_for
from stac_export.building.writing import write_release
from stac_export.harvesting.credit import credits_due
from stac_export.models import Collection, Item, Release
from training.grades.keeping import current_assessment
from training.models import champion_of

# Each batch is a transaction of its own, so that mappers' submissions get in between.
BATCH = 500


def has_work(project: Project) -> bool:
    grounds = accepted_tasks(project).values_list("accepted__ground", flat=True)
    in_batches = project.labels.filter(submission__task__is_batch=True)
    return in_batches.exists() or not all(ground.is_empty for ground in grounds.iterator(20))


def has_news(project: Project, public: bool, predictions: bool) -> bool:
    """Withdrawn releases count, so that a schedule never puts one back under another name."""
    made = Release.objects.published().filter(project=project, is_public=public)
    last = made.values_list("fingerprint", flat=True).first()
    return has_work(project) and last != fingerprint(project, public, predictions)


def require_publishable(project: Project, predictions: bool = False) -> None:
    if not has_work(project):
        raise Conflict(
            _(
                "There is nothing to publish yet: %(project)s has no accepted work. "
                "Map and review a task, or import labels."
            )
            % {"project": project}
        )
    if project.is_sensitive and project.is_table:
        raise Conflict(_("A sensitive project releases only totals for grid cells, and a table has none."))
    if predictions and project.is_sensitive:
        raise Conflict(_("A sensitive project releases only totals, and so no predictions."))
    if predictions and champion_of(project) is None:
        raise Conflict(_("There is no model yet, and so there are no predictions to release."))


def publish_release(
    project: Project, progress: Progress, public: bool, predictions: bool = False, by: Actor = Agent.COMMAND
) -> Release:
    """Call it as a job, so that no other build of the project is running."""
    progress(0, "Gathering accepted work")
    _clear_leftovers(project)
    if predictions and project.recipe.learner == "object" and (champion := champion_of(project)):
        # It may have to be made and stored again, which the snapshot does not allow.
        current_assessment(champion, stage(progress, 0, 0.01))
    folder = f"{_releases_folder(project)}/{secrets.token_hex(8)}"
    try:
        with storing(folder) as root, scratch_folder() as scratch:
            root.mkdir()
            with snapshot():
                project.refresh_from_db()
                require_publishable(project, predictions)
                contents = Contents(_draft(project, root, public), scratch)
                write_release(contents, predictions, stage(progress, 0.01, 0.95))
                release = _described(contents, folder, fingerprint(project, public, predictions))
            _store(release, contents, progress)
            progress(0.97, "Storing the files")
        progress(0.99, "Listing the release")
        _list(release, by)
    except BaseException:
        _discard(folder)
        raise
    release.refresh_from_db()
    return release


def report(release: Release) -> str:
    summary = release.summary
    if release.is_totals:
        holdings = f"totals for {counted(summary['cells'], 'cell')}"
    else:
        model = f", and model {summary['model']['version']}" if summary["model"] else ""
        form = "in a table" if release.is_table else f"on {counted(summary['chips'], 'chip')}"
        holdings = f"{counted(summary['labels'], 'label')} {form}{model}"
    kind = "public" if release.is_public else "private"
    page = settings.PUBLIC_URL + release.get_absolute_url()
    lines = [f"Published {release} as a {kind} release: {holdings}. Its page is {page}"]
    if changes := summary["changes"]:
        lines.append(" ".join([f"Since {changes['since']}:", *changes["sentences"]]))
    return "\n".join([*lines, *release.notes])


def _draft(project: Project, root: Path, public: bool) -> Draft:
    layers = list(project.layers.defer("coverage").order_by("pk"))
    by_role = {each.role: each for each in layers}
    imagery, before = by_role.get(Imagery.Role.CURRENT), by_role.get(Imagery.Role.BEFORE)
    deliveries = [each for each in layers if each.role == Imagery.Role.DELIVERY]
    label_licences = set(project.labels.values_list("licence", flat=True).distinct())
    return Draft(
        project=project,
        version=project.releases.aggregate(last=Max("version", default=0))["last"] + 1,
        root=root,
        is_public=public,
        current=imagery,
        before=before,
        deliveries=deliveries,
        terms=terms_for(
            [*filter(None, [imagery]), *deliveries],
            label_licences,
            public,
            before,
            [*filter(None, [project.table_credit]), *credits_due(project)],
        ),
        created_at=timezone.now().replace(microsecond=0),
    )


def _described(contents: Contents, folder: str, inputs: str) -> Release:
    draft = contents.draft
    return Release(
        name=draft.name,
        project=draft.project,
        version=draft.version,
        is_public=draft.is_public,
        is_totals=draft.project.is_sensitive,
        folder=folder,
        title=draft.title,
        description=draft.project.description,
        tags=draft.tags,
        summary=contents.summary,
        notes=contents.notes,
        submission_ids=sorted(accepted_tasks(draft.project).values_list("accepted", flat=True)),
        layer_keys={kind: draft.stack(kind)[-1].key for kind in draft.layers},
        fingerprint=inputs,
        size=sum(path.stat().st_size for path in draft.root.glob(f"{draft.name}_*/**/*") if path.is_file()),
        created_at=draft.created_at,
    )


def _store(release: Release, contents: Contents, progress: Progress) -> None:
    release.save()
    for kind in filter(contents.collections.__contains__, Collection.Kind):
        document, items = contents.collections[kind], contents.items(kind)
        extent = shapely.box(*document["extent"]["spatial"]["bbox"][0]) if contents.extent else EMPTY
        collection = release.collections.create(
            name=document["id"], kind=kind, extent=extent, document=json.dumps(document)
        )
        while batch := list(itertools.islice(items, BATCH)):
            progress(0.96, "Indexing items")
            Item.objects.bulk_create(Item.from_document(collection, item) for item in batch)


@transaction.atomic
def _list(release: Release, by: Actor) -> None:
    release.project.lock()
    land()
    if release.shows_too_much():
        raise Conflict("The project was marked as sensitive meanwhile. Publish again, to release its totals.")
    if not Release.objects.filter(pk=release.pk, folder=release.folder).update(is_complete=True):
        raise Conflict("Another build of this release has taken over.")
    record(by, Act.RELEASE_PUBLISHED, release.name, "public" if release.is_public else "private")


def _releases_folder(project: Project) -> str:
    return f"{project.folder}/releases"


def _clear_leftovers(project: Project) -> None:
    """Remove what builds that were killed left behind."""
    for folder in folders_in(_releases_folder(project)).union(
        project.releases.values_list("folder", flat=True)
    ):
        _discard(folder)


def _discard(folder: str) -> None:
    """Remove a build's rows and files, unless it was published."""
    if Release.objects.published().filter(folder=folder).exists():
        return
    Release.objects.filter(folder=folder).delete()
    discard(folder)
