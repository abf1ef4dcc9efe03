"""Files of which a project has one at a time."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from hub.projects.models import Project
from hub.storage.files import discard, storing


def in_slot(project: Project, purpose: str) -> str | None:
    return project.slots.filter(purpose=purpose).values_list("file", flat=True).first()


@contextlib.contextmanager
def filling(project: Project, purpose: str, file_name: str) -> Iterator[Path]:
    """Yield where to write the file. It takes the earlier one's place if the block succeeds."""
    name = f"{project.folder}/{purpose}/{secrets.token_hex(8)}/{file_name}"
    with storing(name) as draft:
        yield draft
    with transaction.atomic():
        empty(project, purpose)
        project.slots.create(purpose=purpose, file=name)


@transaction.atomic
def empty(project: Project, purpose: str) -> None:
    project.lock()
    if earlier := in_slot(project, purpose):
        project.slots.filter(purpose=purpose).delete()
        transaction.on_commit(lambda: discard(earlier.rpartition("/")[0]))
