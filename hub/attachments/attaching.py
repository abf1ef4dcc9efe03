"""Attaching a file to a project's footprints, and removing it. Each is all or nothing."""

import secrets
from pathlib import Path

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from hub import licences
from hub.attachments.columns import column_sources, inputs_version
from hub.attachments.filling import KINDS, fill, notes_on, refill, write_columns
from hub.attachments.kinds.found import Found
from hub.attachments.models import Attachment, Kind, Photo, Removal
from hub.errors import Conflict, HubError
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from hub.storage.files import discard, folders_in
from hub.validation import require_valid

MOST_ATTACHMENTS = 50
LONGEST_NAME = 60
# The same in every project, so that a model finds its columns again in another.
USUAL_NAMES: dict[str, str] = {Kind.TRACK: "storm", Kind.ELEVATION: "elevation"}


def require_grading(project: Project) -> None:
    require_tasks(project)
    if project.recipe.shape != "grade":
        raise Conflict(
            _("Only a project that grades things can have attachments, and %(project)s does not.")
            % {"project": project}
        )


def described(
    project: Project,
    kind: str,
    file: str,
    *,
    name: str = "",
    licence: str = "",
    credit: str = "",
    storm: str = "",
    key: str = "",
) -> Attachment:
    """The attachment as it would be, unsaved. It refuses what it can without reading the file."""
    require_grading(project)
    if storm and kind != Kind.TRACK:
        raise HubError(_("Only a storm track has a storm to choose."))
    if key and kind not in (Kind.TABLE, Kind.PHOTOS):
        raise HubError(_("Only a table or photos can be joined by a key."))
    name = tidy_name(name or USUAL_NAMES.get(kind) or Path(file).stem) or kind
    attachment = project.attachments.filter(name=name).first() or Attachment(
        project=project, name=name, kind=kind
    )
    if attachment.kind != kind:
        raise Conflict(
            _("Something of another kind is attached as %(name)s. Choose another name.") % {"name": name}
        )
    if not attachment.pk and project.attachments.count() >= MOST_ATTACHMENTS:
        raise Conflict(
            _("A project may have %(most)s attachments. Remove one first.") % {"most": MOST_ATTACHMENTS}
        )
    attachment.licence, attachment.credit = licences.spdx(licence), credit.strip()
    attachment.options = {"storm": storm.strip(), "key": key.strip()}
    require_valid(attachment, only=["licence", "credit"])
    return attachment


def tidy_name(text: str) -> str:
    """A name goes into columns' names and into addresses."""
    return slugify(text.replace(".", " "), allow_unicode=True).replace("-", "_")[:LONGEST_NAME]


def attach(project: Project, kind: str, path: Path, progress: Progress, **described_as: str) -> list[str]:
    """It takes the place of any attachment of the same name. Only one may run at a time for a project."""
    attachment = described(project, kind, path.resolve().name, **described_as)
    root = f"{project.folder}/attachments"
    attachment.folder = f"{root}/{secrets.token_hex(8)}"
    try:
        progress(0, f"Reading {path.name}")
        KINDS[kind].store(attachment, path, stage(progress, 0, 0.8 if kind == Kind.PHOTOS else 0.2))
        version = inputs_version(project)
        found = KINDS[kind].find(attachment, stage(progress, 0.2, 0.8))
        if not found.matched and project.footprints.exists():
            nothing = f"{path.name} has nothing for any of the project's {project.recipe.things}."
            raise HubError(" ".join([nothing, *notes_on(attachment, found)]))
        progress(0.8, "Storing the results")
        with transaction.atomic():
            project.lock()
            if inputs_version(project) != version:
                project.refresh_from_db()
                found = KINDS[kind].find(attachment, stage(progress, 0.8, 0.9))
            return _commit(attachment, found)
    finally:
        # This also clears what it replaced, and what a job that was killed left behind.
        discard(*folders_in(root) - set(project.attachments.values_list("folder", flat=True)))


def _commit(attachment: Attachment, found: Found) -> list[str]:
    project = attachment.project
    former = project.attachments.filter(name=attachment.name).first()
    attachment.pk, attachment.columns = (former.pk, former.columns) if former else (None, [])
    if new := set(found.columns) - set(attachment.columns):
        _require_free(project, new)
    if former:
        _note_removal(former)
        former.photos.all().delete()
    attachment.save()
    for photo in attachment.new_photos:
        photo.attachment = attachment
    Photo.objects.bulk_create(attachment.new_photos, batch_size=1000)
    fill(attachment, found)
    replaced = [f"It replaces what was attached as {attachment}."] * bool(former)
    return [*attachment.report.splitlines(), *replaced, *refill(project, keyed_besides=attachment)]


def _require_free(project: Project, columns: set[str]) -> None:
    for other in project.attachments.all():
        if shared := columns.intersection(other.columns):
            raise Conflict(
                f"The column {min(shared)} comes from the attachment {other} already. "
                "Remove that first, or use its name to replace it."
            )
    if shared := columns.intersection(column_sources(project)):
        raise Conflict(f"The footprints have a column {min(shared)} of their own. Choose another name.")


def remove(project: Project, name: str) -> None:
    with transaction.atomic():
        project.lock()
        attachment = project.attachments.filter(name=tidy_name(name)).first()
        if attachment is None:
            raise NothingAttached(_("Nothing is attached as %(name)s.") % {"name": name})
        if attachment.columns:
            write_columns(project, attachment.columns, Found())
        _note_removal(attachment)
        attachment.delete()
        refill(project, keyed_besides=attachment)
    discard(attachment.folder)


class NothingAttached(HubError):
    status = 404
    code = "not_found"


def _note_removal(former: Attachment) -> None:
    Removal.objects.create(
        project=former.project, name=former.name, licence=former.licence, credit=former.credit
    )
