"""CSV that a spreadsheet opens as it was meant, and never runs."""

import csv
import functools
import io
from collections.abc import Iterable, Sequence

FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without a byte order mark, Excel does not read it as UTF-8.
    return text.getvalue().encode("utf-8-sig")


@functools.lru_cache(maxsize=256)
def _inert(text: str) -> str:
    """Where Excel splits at semicolons, as it does in French, what follows one starts a cell too."""
    parts = text.split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' \t\r\n"').startswith(FORMULA_STARTS) else part for part in parts
    )
