"""The shapes of a project's last import of grades that gave no footprint a grade, kept as a file."""

from collections.abc import Sequence
from pathlib import Path

from hub.files import stored_path
from hub.geo.geojson import Feature, write_collection
from hub.projects.models import Project


def unmatched_file(project: Project) -> Path | None:
    return path if (path := _path(project)).exists() else None


def keep_unmatched(project: Project, features: Sequence[Feature]) -> None:
    if features:
        write_collection(_path(project), features)
    else:
        _path(project).unlink(missing_ok=True)


def _path(project: Project) -> Path:
    return stored_path(f"{project.folder}/unmatched.geojson")
