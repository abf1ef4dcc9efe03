"""Making an empty hub into the one in a backup. Files go first, and then every row in one transaction."""

import contextlib
import shutil
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction

from hub.commands import migrate
from hub.errors import HubError
from hub.locks import alone
from hub.progress import Progress, stage
from hub.site import datadir
from hub.site.backups import files, tables
from hub.site.backups.archive import TOO_NEW, Manifest, Reader
from hub.site.backups.columns import columns_of
from hub.site.backups.schema import Schema
from hub.site.models import Secret
from hub.site.supervisor import only_hub
from hub.storage.files import discard

# A hub has rows in these as soon as it has been started, or a stranger has tried its door.
DISPOSABLE = {
    "accounts_guess",
    "accounts_signinlink",
    "auth_permission",
    "django_content_type",
    "django_session",
    "events_wrongcode",
    Secret._meta.db_table,
}


def restore(path: Path, progress: Progress, new_secret: bool = False) -> Manifest:
    with contextlib.closing(Reader(path)) as reader, only_hub():
        manifest = reader.manifest
        with alone("migrate"):
            schema, present = _schema_of(manifest), Schema.applied()
            _require_empty(present)
            if not new_secret and datadir.given_secret() not in ("", manifest.secret_key):
                raise HubError(
                    "TRAINATHON_SECRET_KEY is not the backup's key. Set it to what --show-secret prints, or "
                    "add --new-secret, which ends sessions, signed links and stored keys to other servers."
                )
            reader.verify(stage(progress, 0, 0.2))
            needed = files.still_to_restore(manifest.files)
            try:
                files.copy_out(needed, reader, stage(progress, 0.2, 0.6))
                _fill(schema, present, reader, new_secret, stage(progress, 0.6, 1))
            except BaseException:
                # A connection that broke as it committed may have committed all the same.
                with contextlib.suppress(HubError, DatabaseError, InterfaceError):
                    _require_empty(Schema.applied())
                    discard(*(each.name for each in files.lasting() if each.name in needed))
                raise
        migrate()
    return manifest


def _schema_of(manifest: Manifest) -> Schema:
    schema = Schema(manifest.migrations)
    # An app that is turned off here, as signing in with OpenStreetMap may be, is no loss if it has no rows.
    held = {name: each for name, each in manifest.tables.items() if each.rows or name in schema.models}
    if schema.is_too_new or set(held) - set(schema.models):
        raise HubError(TOO_NEW)
    for name, model in schema.models.items():
        if name not in held or set(held[name].columns) != set(columns_of(model)):
            raise HubError(
                f"This backup's table {name} is not as its migrations make it. Restore it with the build of "
                f"Trainathon {manifest.version} that made it."
            )
    return schema


def _require_empty(present: Schema) -> None:
    used = (each._base_manager.exists() for name, each in present.models.items() if name not in DISPOSABLE)
    if present.is_too_new or any(used):
        raise HubError("This hub already has data. Restore into a new data folder, or an empty database.")


def _fill(schema: Schema, present: Schema, reader: Reader, new_secret: bool, progress: Progress) -> None:
    dialect, held = tables.dialect(), reader.manifest.tables
    done, total = 0, sum(each.rows for each in held.values()) + 1
    with connection.constraint_checks_disabled(), transaction.atomic():
        # A web process on another machine may have been let in since the first look.
        dialect.lock(present.models)
        _require_empty(present)
        schema.replace(present)
        with dialect.filling(schema):
            for name, model in schema.models.items():
                progress(done / total, "Restoring the database")
                if not (new_secret and name == Secret._meta.db_table):
                    tables.load(model, held[name], reader)
                done += held[name].rows
            progress(done / total, "Building indexes")
        # What an earlier hub in this folder cached could be taken for this one's.
        shutil.rmtree(settings.CACHE_DIR, ignore_errors=True)
        if not new_secret and not datadir.given_secret():
            datadir.keep_secret(settings.DATA_DIR, reader.manifest.secret_key)
