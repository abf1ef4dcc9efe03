"""What a person's name may be made of."""

import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


def fits_a_name(character: str) -> bool:
    """Python's own idea of a letter leaves out marks, without which Nepali or Thai cannot be written."""
    return character.isalnum() or character in "_.@+-" or unicodedata.category(character) in ("Mn", "Mc")


def validate_name(name: str) -> None:
    if not all(map(fits_a_name, name)) or not any(map(str.isalnum, name)):
        raise ValidationError(
            _("Use letters and digits, with no spaces. These may be among them: _ . @ + -"), "invalid"
        )
