"""The shapes of a project's last import of grades that gave no footprint a grade, kept as a file."""

from collections.abc import Sequence
from pathlib import Path

from hub.geo.geojson import Feature, write_collection
from hub.projects.models import Project
from hub.storage.files import stored_path
from hub.storage.slots import empty, filling, in_slot

SLOT = "unmatched"


def has_unmatched(project: Project) -> bool:
    return in_slot(project, SLOT) is not None


def unmatched_file(project: Project) -> Path | None:
    return stored_path(name) if (name := in_slot(project, SLOT)) else None


def keep_unmatched(project: Project, features: Sequence[Feature]) -> None:
    if not features:
        empty(project, SLOT)
        return
    with filling(project, SLOT, "unmatched.geojson") as draft:
        write_collection(draft, features)
