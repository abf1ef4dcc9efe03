"""A table that waits for its organiser to say what its columns are."""

import shutil
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from hub.files import keep_uploads, stored_path
from hub.projects.models import Project
from labeling.tables.planning import require_table_fits
from labeling.tables.reading import read_rows


def keep_table(project: Project, file: UploadedFile) -> None:
    """If it can be read, it takes the place of any earlier one."""
    require_table_fits(project)
    earlier = kept_table(project)
    with keep_uploads([file], _folder(project)) as (name,):
        read_rows(stored_path(name))
    if earlier:
        shutil.rmtree(earlier.parent)


def kept_table(project: Project) -> Path | None:
    return next(stored_path(_folder(project)).glob("uploads/*/*"), None)


def discard_table(project: Project) -> None:
    """It holds the columns that were to be ignored."""
    shutil.rmtree(stored_path(_folder(project)), ignore_errors=True)


def _folder(project: Project) -> str:
    return f"{project.folder}/table"
