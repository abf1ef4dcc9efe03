"""Queries that the ORM compiles once. Building and compiling one takes ten times as long as running it.

A function that builds a queryset is called once in each thread, with stand-ins for its positional arguments.
Wherever one turns up among the SQL's parameters, later calls put their own value. So the function may pass
these arguments to lookups, but must not look at them. Whatever decides the query's form goes by keyword.
"""

import contextvars
import functools
import re
import uuid
from collections.abc import Callable, Hashable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
import shapely
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.sql import UpdateQuery
from django.utils import timezone

from hub.geo.fields import ShapeField

P = ParamSpec("P")
Row = TypeVar("Row")
Change = tuple[models.QuerySet[Any], dict[str, Any]]

# Stand-ins are made from these, so that none equals a constant in a query.
# The ORM drops a comparison with a number that its column could not hold, so this one fits 32 bits.
NUMBER, MOMENT = 2_000_000_000, datetime(2001, 2, 3, 4, 5, 6, 7, UTC)
KEPT = 400
_is_compiling = contextvars.ContextVar("is_compiling", default=False)


def now() -> datetime:
    """For a queryset that may be prepared: the time at which it runs."""
    return MOMENT if _is_compiling.get() else timezone.now()


def _padded(value: Any) -> Any:
    """A list of ids, with its first one repeated until it has one of a few lengths."""
    if not isinstance(value, list) or not value:
        return value
    step = min(256, 1 << (len(value) - 1).bit_length())
    return value + value[:1] * (-len(value) % step)


def _form(value: Any) -> Hashable:
    if value is None or isinstance(value, bool):
        return (value,)
    return len(value) if isinstance(value, list) else value.__class__


def _stand_in(value: Any, place: int) -> Any:
    number = NUMBER + place * 5_000_000
    match value:
        case None | bool():
            return value
        case models.Model():
            # Its other fields are deferred, so a look at one fails.
            return value.__class__.from_db(DEFAULT_DB_ALIAS, ["id"], [_stand_in(value.pk, place)])
        case int():
            return number
        case float():
            return place + 1 / 7e5
        case list():
            return list(range(number, number + len(value)))
        case str():
            return f"stand-in {place}"
        case uuid.UUID():
            return uuid.UUID(int=number)
        case datetime():
            return MOMENT + timedelta(days=place + 1)
        case shapely.Geometry():
            return shapely.box(*(place + edge / 7 for edge in range(1, 5)))
    raise TypeError(f"A prepared query takes no {type(value).__name__}.")


def _parameters(value: Any, connection: Any) -> Sequence[Any]:
    """What a value becomes among a query's parameters."""
    match value:
        case None | bool():
            return ()
        case int() | float():
            return (value,)
        case models.Model():
            return _parameters(value.pk, connection)
        case list():
            return value
        case str():
            return (str(value),)
        case uuid.UUID():
            return (value if connection.features.has_native_uuid_field else value.hex,)
        case datetime():
            return (connection.ops.adapt_datetimefield_value(value),)
    if connection.vendor == "sqlite":
        return value.bounds
    return (connection.ops.Adapter(ShapeField().get_prep_value(value)),)


class _Statement:
    """One form of a query, on one connection."""

    def __init__(self, build: Callable[..., Any], values: list[Any], connection: Any) -> None:
        stand_ins = [_stand_in(value, place) for place, value in enumerate(values)]
        token = _is_compiling.set(True)
        try:
            built = build(*stand_ins)
        finally:
            _is_compiling.reset(token)
        self.connection, self.rows = connection, (built[0] if isinstance(built, tuple) else built).all()
        query = self.rows.query
        if isinstance(built, tuple):
            query = query.chain(UpdateQuery)
            query.add_update_values(built[1])
        self.compiler = compiler = query.get_compiler(connection=connection)
        try:
            self.sql, self.constants = compiler.as_sql()
        except EmptyResultSet:
            assert [] in values, "A stand-in has made the query void."
            self.sql, self.constants = "", ()
        places = {each: place for place, each in enumerate(self._flat([MOMENT, *stand_ins]))}
        self.places = [places.get(each) if isinstance(each, Hashable) else None for each in self.constants]
        for each, place in zip(self.constants, self.places, strict=True):
            assert place is not None or not isinstance(each, datetime), "This time would never move on."
        self._write_in_words()
        self.is_timed = 0 in self.places
        # The ORM still makes the rows into objects, from this compiler.
        query.get_compiler = lambda *_, **__: compiler
        if not isinstance(built, tuple) and self.sql:
            converters = compiler.get_converters([each[0] for each in compiler.select[: compiler.col_count]])
            self.shapes = [
                at for at, (_, column) in converters.items() if isinstance(column.output_field, ShapeField)
            ]
            others = {at: each for at, each in converters.items() if at not in self.shapes}
            compiler.get_converters = lambda _: others

    def fetch(self, parameters: list[Any]) -> list[Any]:
        with self.connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            found = cursor.fetchall()
        if not found:
            return []
        if self.shapes or self.compiler.has_extra_select:
            columns = list(zip(*found, strict=True))[: self.compiler.col_count]
            for at in self.shapes:
                # One call for them all takes a fraction of the time.
                columns[at] = tuple(shapely.from_wkb(np.array(columns[at], object)))
            found = list(zip(*columns, strict=True))
        self.compiler.execute_sql = lambda *_, **__: [found]
        try:
            return list(self.rows._iterable_class(self.rows))
        finally:
            del self.compiler.execute_sql

    def _write_in_words(self) -> None:
        """SQLite plans a statement again at every run, if a parameter might decide for a partial index."""
        pairs, left = iter(zip(self.constants, self.places, strict=True)), []

        def written(mark: re.Match[str]) -> str:
            if mark[0] == "%s":
                constant, place = next(pairs)
                if place is None and isinstance(constant, str) and re.fullmatch("[a-z_]*", constant):
                    return f"'{constant!s}'"
                left.append((constant, place))
            return mark[0]

        self.sql = re.sub("%[s%]", written, self.sql)
        self.constants, self.places = [each[0] for each in left], [each[1] for each in left]

    def _flat(self, values: list[Any]) -> list[Any]:
        return [each for value in values for each in _parameters(value, self.connection)]

    def bound(self, values: list[Any]) -> list[Any]:
        # The time comes first, and is slow to convert.
        flat = self._flat([timezone.now() if self.is_timed else 0, *values])
        pairs = zip(self.constants, self.places, strict=True)
        return [constant if place is None else flat[place] for constant, place in pairs]


def _statement(build: Callable[..., Any], args: Any, forms: Any) -> tuple[_Statement, list[Any]]:
    connection, values = connections[DEFAULT_DB_ALIAS], [_padded(each) for each in args]
    kept = vars(connection).setdefault("prepared", {})
    key = build, *map(_form, values), *forms.items()
    if (statement := kept.get(key)) is None:
        if len(kept) == KEPT:
            kept.clear()
        statement = kept[key] = _Statement(functools.partial(build, **forms), values, connection)
    return statement, statement.bound(values)


class Prepared(Generic[P, Row]):
    def __init__(self, build: Callable[P, "models.QuerySet[Any, Row]"]) -> None:
        self.build = build

    def __call__(self, *args: P.args, **forms: P.kwargs) -> list[Row]:
        statement, parameters = _statement(self.build, args, forms)
        return statement.fetch(parameters) if statement.sql else []

    def first(self, *args: P.args, **forms: P.kwargs) -> Row | None:
        return next(iter(self(*args, **forms)), None)


def prepared(build: Callable[P, "models.QuerySet[Any, Row]"]) -> Prepared[P, Row]:
    """Calling the result gives the rows.

    Its positional arguments are rows, numbers, lists of ids, texts, times, or shapes for `bboverlaps`.
    """
    return Prepared(build)


def prepared_update(build: Callable[P, Change]) -> Callable[P, int]:
    """The same for a function that gives rows and their new values. The result counts the changed."""

    def update(*args: P.args, **forms: P.kwargs) -> int:
        statement, parameters = _statement(build, args, forms)
        if not statement.sql:
            return 0
        with statement.connection.cursor() as cursor:
            cursor.execute(statement.sql, parameters)
            return cursor.rowcount

    return update


def insert(rows: Sequence[models.Model]) -> None:
    """Like `bulk_create` for new rows of one model, with no expressions among their values."""
    if not rows:
        return
    for row in rows:
        # What a row refers to may have been given its id since.
        row._prepare_related_fields_for_save(operation_name="insert")  # type: ignore[attr-defined]
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields, quote = (
        [each for each in meta.concrete_fields if each != meta.auto_field],
        connection.ops.quote_name,
    )
    names, marks = (
        ", ".join(quote(str(each.column)) for each in fields),
        f"({', '.join(['%s'] * len(fields))})",
    )
    for row in rows:
        # It may point at something that got its id only later.
        row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
    most = connection.ops.bulk_batch_size(fields, rows)
    for batch in (rows[start : start + most] for start in range(0, len(rows), most)):
        columns = [_column(each, batch, connection) for each in fields]
        values = [value for row in zip(*columns, strict=True) for value in row]
        into = f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES {', '.join([marks] * len(batch))}"
        with connection.cursor() as cursor:
            cursor.execute(f"{into} RETURNING {quote(str(meta.pk.column))}", values)
            for row, (key,) in zip(batch, sorted(cursor.fetchall()), strict=True):
                row.pk, row._state.adding, row._state.db = row.pk or key, False, DEFAULT_DB_ALIAS


def _column(field: Any, rows: Sequence[models.Model], connection: Any) -> Sequence[Any]:
    values = [field.pre_save(row, True) for row in rows]
    if isinstance(field, ShapeField):
        return field.stored(np.fromiter(values, object, len(values)))
    # Labels mostly have one class, one licence and no attributes.
    if (
        len(values) > 1
        and (isinstance(values[0], str) or values[0] == {})
        and values.count(values[0]) == len(values)
    ):
        return [field.get_db_prep_save(values[0], connection)] * len(values)
    return [None if value is None else field.get_db_prep_save(value, connection) for value in values]
