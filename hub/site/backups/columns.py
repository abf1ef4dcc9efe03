"""The form that a value has in a backup, whichever database it came from. It is the one SQLite stores."""

from typing import Any, NamedTuple

import pyarrow as pa
from django.db import connection

from hub.errors import HubError


class Form(NamedTuple):
    type: pa.DataType
    from_postgres: str = "{}"
    """PostgreSQL takes each of these forms back as it is."""


WHOLE, TEXT = Form(pa.int64()), Form(pa.large_string())
SHAPE = Form(pa.large_binary(), "ST_AsEWKB({}, 'NDR')")
FORMS = {
    "BinaryField": Form(pa.large_binary()),
    "BooleanField": Form(pa.int64(), "{}::integer"),
    "DateField": Form(TEXT.type, "to_char({}, 'YYYY-MM-DD')"),
    "DateTimeField": Form(
        TEXT.type, "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"
    ),
    "FloatField": Form(pa.float64()),
    "JSONField": Form(TEXT.type, "{}::text"),
    "ShapeField": SHAPE,
    "UUIDField": Form(TEXT.type, "replace({}::text, '-', '')"),
    **dict.fromkeys(["CharField", "SlugField", "TextField"], TEXT),
}


def fields_of(model: Any) -> list[Any]:
    return [each for each in model._meta.local_concrete_fields if not each.generated]


def columns_of(model: Any) -> list[str]:
    return [each.column for each in fields_of(model)]


def form_of(field: Any) -> Form:
    if field.is_relation:
        return form_of(field.target_field)
    kind = field.get_internal_type()
    if kind.endswith(("IntegerField", "AutoField")):
        return WHOLE
    if kind not in FORMS:
        raise HubError(f"A backup cannot hold {field}, which is a {kind}.")
    return FORMS[kind]


def selected(field: Any) -> str:
    column, form = connection.ops.quote_name(field.column), form_of(field)
    if connection.vendor == "postgresql":
        return form.from_postgres.format(column)
    # Django has the driver parse a date or a boolean, unless it comes from an expression.
    return f"+{column}"
