"""Giving footprints the columns and photos of their project's attachments."""

from collections.abc import Collection
from types import ModuleType

from django.db import connection

from hub.attachments.columns import note_change
from hub.attachments.kinds import elevation, photos, raster, table, track
from hub.attachments.kinds.found import Found, some
from hub.attachments.models import Attachment, Kind
from hub.attachments.photos import Link
from hub.footprints.models import Footprint
from hub.progress import silent
from hub.projects.models import Project

# Each has `store`, which checks a file and keeps it in the attachment's folder, and `find`, which joins it.
KINDS: dict[str, ModuleType] = {
    Kind.TRACK: track,
    Kind.RASTER: raster,
    Kind.ELEVATION: elevation,
    Kind.TABLE: table,
    Kind.PHOTOS: photos,
}
BATCH = 2000


def refill(project: Project, keyed_besides: Attachment | None = None) -> list[str]:
    """Join attachments again, under the project's lock, and report on each.

    After a change to one attachment, only those that are joined by a key can be affected.
    """
    lines = []
    # Photos may be named in a table's column.
    for each in sorted(project.attachments.all(), key=lambda each: each.kind == Kind.PHOTOS):
        if keyed_besides is None or (each.options["key"] and each.pk != keyed_besides.pk):
            fill(each, KINDS[each.kind].find(each, silent))
            lines.append(f"{each} is attached to {_share(each)}.")
    note_change(project)
    return lines


def fill(attachment: Attachment, found: Found) -> None:
    """Put what was found in place of what the attachment gave before, and save it with its report."""
    if attachment.columns or found.columns:
        write_columns(attachment.project, attachment.columns, found)
    attachment.columns, attachment.matched = found.columns, found.matched
    lines = [f"{attachment} is attached to {_share(attachment)}.", *notes_on(attachment, found)]
    attachment.report = "\n".join([*lines, *[f"Columns: {some(found.columns, 10)}."] * bool(found.columns)])
    attachment.save()
    Link.objects.filter(photo__attachment=attachment).delete()
    links = (Link(photo_id=photo.pk, footprint_id=footprint) for photo, footprint in found.photos)
    Link.objects.bulk_create(links, batch_size=BATCH)


def notes_on(attachment: Attachment, found: Found) -> list[str]:
    return [*filter(None, attachment.options.get("notes", ())), *found.notes]


def _share(attachment: Attachment) -> str:
    project = attachment.project
    return f"{attachment.matched:,} of {project.footprints.count():,} {project.recipe.things}"


def write_columns(project: Project, former: Collection[str], found: Found) -> None:
    field, gone, last = Footprint._meta.get_field("columns"), set(former), 0
    # The ORM's bulk_update builds a CASE over each batch, which takes ten times as long.
    update = (
        f"UPDATE {Footprint._meta.db_table} SET {connection.ops.quote_name(field.name)} = %s WHERE id = %s"
    )
    rows = project.footprints.order_by("pk").values_list("pk", "columns")
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        last, changed = batch[-1][0], []
        for key, before in batch:
            after = {name: value for name, value in before.items() if name not in gone} | dict(
                found.values(key)
            )
            if after != before:
                changed.append((field.get_db_prep_save(after, connection), key))
        with connection.cursor() as cursor:
            cursor.executemany(update, changed)
