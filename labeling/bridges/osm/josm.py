"""Mapping a task in JOSM. It is the mapper's own lease, and their work is checked like any other."""

import tempfile
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import shapely
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.accounts.models import User
from hub.errors import Conflict, HubError
from hub.imagery.layer import layer_of
from hub.imagery.tiles import native_zoom
from hub.projects.models import Project
from labeling.bridges import links
from labeling.bridges.handouts import new_handout, top_up
from labeling.bridges.models import Handout
from labeling.bridges.osm import remote
from labeling.bridges.osm.taskfile import Edits, at_place, read_edits
from labeling.bridges.osm.tiles import template_of
from labeling.tasks import leases
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease, Submission
from labeling.tasks.submitting import Ending, submit
from labeling.tasks.surroundings import Surroundings

# JOSM cannot renew a lease as the editor does.
HOLD = timedelta(hours=2)
LINKS_LAST = timedelta(hours=12)
JOSM = "josm"
MOST_TAGS_NAMED = 5


@dataclass(frozen=True)
class Opening:
    file: str
    tiles: str
    remote_control: list[str]


@transaction.atomic
def take(project: Project, user: User) -> Lease:
    """The task that this person holds, or else the next one."""
    _require_drawing(project)
    return hand_out(claim(project, user, Lease.Purpose.MAP)).lease


@transaction.atomic
def hand_out(lease: Lease) -> Handout:
    """Keep the task while it is in JOSM. Asking again gives the same handout, and more time."""
    _require_mapping(lease)
    lease = leases.renew(leases.locked(lease))
    lease.expires_at = timezone.now() + HOLD
    lease.save(update_fields=["expires_at"])
    handout = Handout.objects.filter(lease=lease).first() or new_handout(lease)
    handout.save()
    top_up(handout)
    return handout


def opening(handout: Handout, hub_url: str) -> Opening:
    task, token = handout.task, links.token_for(handout, JOSM)
    file = hub_url + reverse("josm-file", args=[token, task.pk])
    tiles = hub_url + template_of("josm-tile", token)
    title, zoom = f"{task.project.slug} {task.pk}", native_zoom(layer_of(task.project).resolution)
    commands = [
        remote.load(title, file),
        remote.imagery(title, tiles, zoom),
        remote.zoom(task.geometry.bounds),
    ]
    return Opening(file, tiles, commands)


def handout_at(token: str) -> Handout:
    """A link works only while its task is in hand, and its holder may still see the project."""
    handout = links.handout_in(token, JOSM, LINKS_LAST)
    lease = handout.lease
    if (
        lease.ended
        or not Project.objects.visible_to(lease.holder).filter(pk=handout.task.project_id).exists()
    ):
        raise Http404
    return handout


def ground_shown(handout: Handout) -> shapely.Geometry:
    return Surroundings(handout.task).reach


def hand_in(lease: Lease, file: UploadedFile) -> tuple[Submission, list[str]]:
    """The submission, and what the mapper should know. A refusal leaves the task in their hands."""
    _require_mapping(lease)
    handout = Handout.objects.filter(lease=lease).first()
    if handout is None:
        raise Conflict(_("This task was not opened for JOSM. Open it, and edit the file that you get."))
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if (file.size or 0) > limit:
        raise HubError(_("The request is larger than %(size)s MB.") % {"size": limit // 1_000_000})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.osm")
        path.write_bytes(file.read())
        edits = read_edits(handout, path)
    try:
        return submit(lease, edits.answer), _notes(edits)
    except HubError as error:
        if "footprints" in error.details:
            # A neighbour has let go of a footprint since the file was made, so the file has no answer.
            note = _("The task has gained a footprint, so it stays open, with your work as its start.")
            return submit(lease, edits.answer, Ending.GIVE_BACK), [note]
        index = error.details.get("index")
        if not isinstance(index, int):
            raise
        raise at_place(edits.answer.shapes[index].geometry, str(error.__cause__)) from error


def _notes(edits: Edits) -> list[str]:
    left_out = ngettext(
        "%(count)s shape was left out: it is outside the task, or not what this project maps.",
        "%(count)s shapes were left out: they are outside the task, or not what this project maps.",
        edits.left_out,
    )
    undecided = ngettext(
        "%(count)s suggestion was not accepted.", "%(count)s suggestions were not accepted.", edits.undecided
    )
    notes = [
        text % {"count": n} for text, n in [(left_out, edits.left_out), (undecided, edits.undecided)] if n
    ]
    if edits.unknown_tags:
        tags = ", ".join(edits.unknown_tags[:MOST_TAGS_NAMED])
        notes.append(_("This project does not keep tags such as %(tags)s.") % {"tags": tags})
    return notes


def _require_drawing(project: Project) -> None:
    if project.recipe.shape not in ("outline", "line"):
        raise Conflict(_("Only outlines and lines can be mapped in JOSM."))


def _require_mapping(lease: Lease) -> None:
    _require_drawing(lease.task.project)
    if lease.purpose != Lease.Purpose.MAP:
        raise Conflict(_("This lease is for a review. Send a verdict instead."))
