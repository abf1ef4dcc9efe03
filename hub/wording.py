"""Numbers in sentences."""

from django.utils.formats import number_format


def counted(count: int, noun: str) -> str:
    """In English only, for commands and for text that is stored."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float, decimals: int = 0) -> str:
    """Rounded, with the separators of the reader's language."""
    return number_format(f"{value:.{decimals}f}", force_grouping=True)
