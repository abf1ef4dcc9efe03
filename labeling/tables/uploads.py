"""A table that waits for its organiser to say what its columns are."""

import shutil
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from hub.projects.models import Project
from hub.storage.files import stored_path
from hub.storage.slots import empty, filling, in_slot
from hub.uploads.keeping import reading
from labeling.tables.planning import require_table_fits
from labeling.tables.reading import read_rows

SLOT = "table"


def keep_table(project: Project, file: UploadedFile) -> None:
    """If it can be read, it takes the place of any earlier one."""
    require_table_fits(project)
    with reading(file) as path:
        read_rows(path)
        with filling(project, SLOT, path.name) as draft:
            shutil.copyfile(path, draft)


def kept_table(project: Project) -> Path | None:
    return stored_path(name) if (name := in_slot(project, SLOT)) else None


def discard_table(project: Project) -> None:
    """It holds the columns that were to be ignored."""
    empty(project, SLOT)
