"""Finding the ground photos of footprints."""

from collections.abc import Iterable
from pathlib import Path

from django.urls import reverse

from hub.attachments.models import Kind, Photo
from hub.projects.models import Project
from hub.storage.files import storage, stored_path

Link = Photo.footprints.through


def photo_paths(project: Project) -> dict[int, list[Path]]:
    """By footprint. A file's name stands for its content, and is never used for any other."""
    links = Link.objects.filter(photo__attachment__project=project).order_by("photo_id")
    found: dict[int, list[Path]] = {}
    # Fetched side by side.
    for folder in project.attachments.filter(kind=Kind.PHOTOS).values_list("folder", flat=True):
        storage().folder(folder)
    for footprint, file in links.values_list("footprint_id", "photo__file"):
        found.setdefault(footprint, []).append(stored_path(file))
    return found


def photo_urls(footprint_ids: Iterable[int]) -> dict[int, list[str]]:
    """By footprint. Only those who may see the project can open them."""
    links = Link.objects.filter(footprint_id__in=list(footprint_ids)).order_by("photo_id")
    found: dict[int, list[str]] = {}
    for footprint, *address in links.values_list(
        "footprint_id", "photo__attachment__project__slug", "photo_id"
    ):
        found.setdefault(footprint, []).append(reverse("photo", args=address))
    return found
