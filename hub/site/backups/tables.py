"""Tables as Arrow streams. No model is instantiated, so no default, signal or `auto_now` touches a row."""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from django.db import DatabaseError, connection

from hub.errors import HubError
from hub.site.backups import postgis, sqlite
from hub.site.backups.archive import Reader, Table, Writer
from hub.site.backups.columns import columns_of, fields_of, form_of, selected

# The first batch is small, in case its rows are large. Later ones are sized by the one before.
FIRST_ROWS, MOST_ROWS, BATCH_BYTES = 100, 20_000, 2**23


def dialect() -> Any:
    return sqlite if connection.vendor == "sqlite" else postgis


def dump(model: Any, writer: Writer) -> Table:
    name, rows = model._meta.db_table, 0
    schema = pa.schema([(each.column, form_of(each).type) for each in fields_of(model)])

    def blocks() -> Iterator[bytes]:
        nonlocal rows
        sink = io.BytesIO()
        with pa.ipc.new_stream(sink, schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as stream:
            for batch in _batches(model, schema):
                stream.write_batch(batch)
                rows += len(batch)
                yield sink.getvalue()
                sink.seek(0)
                sink.truncate()
        yield sink.getvalue()

    part = writer.add(f"tables/{name}.arrows", blocks())
    last_id = dialect().last_id(model) if model._meta.auto_field else None
    return Table(part=part, app=model._meta.app_label, columns=schema.names, rows=rows, last_id=last_id)


def _batches(model: Any, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    quote, count = connection.ops.quote_name, FIRST_ROWS
    values, table = ", ".join(map(selected, fields_of(model))), quote(model._meta.db_table)
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {values} FROM {table} ORDER BY {table}.{quote(model._meta.pk.column)}")
        while rows := cursor.fetchmany(count):
            batch = pa.record_batch(list(zip(*rows, strict=True)), schema=schema)
            count = max(1, min(MOST_ROWS, 4 * count, BATCH_BYTES * len(batch) // batch.nbytes))
            yield batch


def load(model: Any, table: Table, reader: Reader) -> None:
    try:
        with reader.open(table.part) as file:
            for batch in pa.ipc.open_stream(file):
                dialect().insert(model, [batch[name].to_pylist() for name in columns_of(model)])
    except DatabaseError as error:
        # Further lines would quote the row.
        cause = str(error).partition("\n")[0]
        raise HubError(f"The database refused the rows of {model._meta.db_table}: {cause}") from error
    if table.last_id:
        dialect().set_last_id(model, table.last_id)
