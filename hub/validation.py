"""A model's own validation, as a hub error."""

from collections.abc import Collection
from typing import TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from hub.errors import HubError

Row = TypeVar("Row", bound=Model)


def require_valid(row: Model, only: Collection[str] | None = None) -> None:
    try:
        row.full_clean(exclude=only and [field.name for field in row._meta.fields if field.name not in only])
    except ValidationError as error:
        field, (problem, *_) = next(iter(error.message_dict.items()))
        raise HubError(problem if field == NON_FIELD_ERRORS else f"{field}: {problem}") from error


def save_valid(row: Row) -> Row:
    require_valid(row)
    row.save()
    return row
