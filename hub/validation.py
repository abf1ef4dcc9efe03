"""A model's own validation, as a hub error."""

from typing import TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from hub.errors import HubError

Row = TypeVar("Row", bound=Model)


def save_valid(row: Row) -> Row:
    try:
        row.full_clean()
    except ValidationError as error:
        field, (problem, *_) = next(iter(error.message_dict.items()))
        raise HubError(problem if field == NON_FIELD_ERRORS else f"{field}: {problem}") from error
    row.save()
    return row
