"""What can be stored: a model's own validation as a hub error, and the text that both databases take."""

import re
from collections.abc import Collection
from typing import TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from hub.errors import HubError

Row = TypeVar("Row", bound=Model)
# PostgreSQL takes no NUL, and UTF-8 has no way to write half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def require_storable(given: object) -> None:
    """Look at all the text in something read from a request, keys included."""
    waiting = [given]
    for value in waiting:
        if isinstance(value, (list, tuple)):
            waiting += value
        elif isinstance(value, dict):
            # A form's fields may each have several values, which its own `items` leaves out.
            waiting += dict.items(value)
        elif isinstance(value, str) and UNSTORABLE.search(value):
            raise HubError(_("The request holds a character that cannot be stored, such as NUL."))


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
