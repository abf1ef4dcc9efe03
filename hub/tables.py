"""Reading the tables that people bring: CSV, TSV, Excel workbooks and Parquet."""

import csv
import io
import itertools
import math
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import charset_normalizer
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import require_file
from hub.wording import number

Value = float | int | str
Picker = Callable[[Sequence[str]], Collection[int]]

MOST_MEGABYTES = 200
MOST_ROWS = 500_000
MOST_COLUMNS = 500
MOST_CELLS = 20_000_000
# A cell of WKT may hold a whole district.
csv.field_size_limit(MOST_MEGABYTES * 1_000_000)
# How far down the header is looked for, below any titles.
HEAD = 50
SEPARATORS = ",;\t|"
# Tried in turn. Left to itself, the detector mistakes the few accents of a table for some other alphabet's.
ENCODINGS: list[dict[str, Any]] = [
    {"cp_isolation": ["utf_8"], "threshold": 100},
    {"cp_isolation": ["cp1252"]},
    {},
]
MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "#n/a",
    "#na",
    "<na>",
    "#div/0!",
    "#value!",
    "#ref!",
    r"\n",
}
# Among words, these may be answers.
MISSING_NUMBER = {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", ".", "..", "none", "inf", "-inf"}
# By decimal mark. A leading zero makes a code, and so do more digits than a float can hold.
NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?[0-9])(0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}([{other} '][0-9]{{3}}){{1,4}})?"
        rf"([{mark}][0-9]*)?([eE][+-]?[0-9]{{1,2}})?"
    )
    for mark, other in (".,", ",.")
}
# Dropped if a whole column has the same one.
UNIT = re.compile(r"^[$€£¥₹] ?| ?[%°$€£]$| [A-Za-z][a-z/]{0,4}[23]?$")
TOTALS = {"total", "totals", "grand total", "sum", "totaux", "totales", "total général", "total general"}


@dataclass(frozen=True)
class Table:
    """Each column holds only numbers or only texts. A row leaves out the values that it lacks."""

    name: str
    columns: list[str]
    rows: list[dict[str, Value]]
    # What a report should say of how it was read. In English only.
    notes: list[str] = field(default_factory=list, compare=False)

    def column(self, wanted: str) -> str | None:
        """The column with this name, whatever its case and spacing."""
        alike = (each for each in self.columns if plain_name(each) == plain_name(wanted))
        return wanted if wanted in self.columns else next(alike, None)


def plain_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def read_table(path: Path, as_written: Picker = lambda headings: ()) -> Table:
    """`as_written` picks columns, by their places, whose texts are not to be taken for numbers."""
    require_file(path)
    _require_small(path.name, path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"PAR1":
        return _parquet(path)
    if start == b"PK\3\4":
        return _typed(path.name, _sheet_rows(path), ".", as_written)
    separator, rows = text_rows(path)
    return _typed(path.name, rows, "," if separator == ";" else "", as_written)


def text_rows(path: Path) -> tuple[str, Iterator[list[str]]]:
    """A delimited file's separator, and its rows as they stand."""
    require_file(path)
    _require_small(path.name, path.stat().st_size)
    data = path.read_bytes()
    encoding = encoding_of(data)
    if encoding is None:
        raise _unreadable(path.name)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    head = list(itertools.islice(lines, HEAD))
    if stated := re.fullmatch(r'"?sep=(.)"?\s*', head[0] if head else "", re.IGNORECASE):
        separator, head[0] = stated[1], ""
    else:
        separator = max(SEPARATORS, key=lambda each: _evenness(head, each))
    return separator, _split(path.name, itertools.chain(head, lines), separator)


def encoding_of(data: bytes) -> str | None:
    """None if it is not text."""
    guesses = (charset_normalizer.from_bytes(data, **each).best() for each in ENCODINGS)
    found = next((each for each in guesses if each is not None), None)
    if found is None or "\0" in data[:4096].decode(found.encoding, "ignore"):
        return None
    return found.encoding.replace("utf_8", "utf_8_sig")


def _evenness(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines a separator cuts into the same number of cells, and that number."""
    rows = csv.reader((line[:2_000] for line in lines), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _split(name: str, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # A quotation mark that is never closed swallows everything below it, even the blank line added here.
    reader = csv.reader(itertools.chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    count, row = 0, [""]
    try:
        for row in reader:
            count += 1
            yield row
    except csv.Error:
        count, row = count + 1, [""]
    if row:
        raise HubError(
            _("In %(file)s, a quotation mark in row %(row)s is never closed.") % {"file": name, "row": count}
        )


def _sheet_rows(path: Path) -> Iterator[Sequence[str]]:
    """The rows of a workbook's largest sheet, since the others tend to be notes."""
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    # The prefix keeps every other driver from trying the file.
    source, options = f"XLSX:{path.resolve()}", {"HEADERS": "DISABLE", "FIELD_TYPES": "STRING"}
    try:
        with zipfile.ZipFile(path) as archive, warnings.catch_warnings(action="ignore"):
            _require_small(path.name, sum(each.file_size for each in archive.infolist()))
            archive.getinfo("xl/workbook.xml")
            sheets = [
                pyogrio.read_info(source, name, **options) for name, _kind in pyogrio.list_layers(source)
            ]
            sheet = max(sheets, key=lambda each: each["features"] * len(each["fields"]))
            _require_within(path.name, sheet["features"] - HEAD, len(sheet["fields"]))
            columns = pyogrio.raw.read(source, sheet["layer_name"], read_geometry=False, **options)[3]
    except (zipfile.BadZipFile, KeyError, ValueError, DataSourceError, DataLayerError) as error:
        raise _unreadable(path.name) from error
    return ([cell or "" for cell in row] for row in zip(*columns, strict=True))


def _parquet(path: Path) -> Table:
    import pyarrow
    import pyarrow.parquet

    try:
        with path.open("rb") as stream, pyarrow.parquet.ParquetFile(stream) as file:
            schema, facts = file.schema_arrow, file.metadata
            _require_within(path.name, facts.num_rows, len(schema))
            sizes = (facts.row_group(each).total_byte_size for each in range(facts.num_row_groups))
            _require_small(path.name, sum(sizes))
            kept = [i for i, each in enumerate(schema) if not re.search("binary|<", str(_stored(each.type)))]
            table = file.read().select(kept)
            columns = [[_parquet_value(cell) for cell in each.to_pylist()] for each in table.columns]
    except (pyarrow.ArrowException, OSError) as error:
        raise _unreadable(path.name) from error
    return _assembled(path.name, table.column_names, columns)


def _stored(kind: object) -> object:
    return getattr(kind, "value_type", kind) if str(kind).startswith("dictionary") else kind


def _parquet_value(cell: object) -> Value | None:
    if isinstance(cell, float | Decimal):
        return float(cell) if math.isfinite(cell) else None
    if isinstance(cell, int):
        return int(cell)
    text = "" if cell is None else str(cell).strip()
    return None if text.casefold() in MISSING else text


def _typed(name: str, lines: Iterator[Sequence[str]], usual_mark: str, as_written: Picker) -> Table:
    header, rows = _header_and_rows(name, lines)
    notes = _trim(rows)
    columns = list(zip(*rows, strict=True))
    distinct = [{cell for cell in set(cells) if cell.casefold() not in MISSING} for cells in columns]
    left = as_written(header)
    marks = ["" if at in left else _marks(cells) for at, cells in enumerate(distinct)]
    # A column in which 1,234 could be read either way follows those that leave no doubt.
    evident = {each for each in marks if len(each) == 1}
    likely = evident.pop() if len(evident) == 1 else ""
    typed: list[list[Value | None]] = []
    for title, cells, texts, possible in zip(header, columns, distinct, marks, strict=False):
        values: dict[str, Value | None] = {text: text for text in texts}
        if possible:
            mark = possible if len(possible) == 1 else likely or _usual(name, title, texts, usual_mark)
            values = {text: _number(text, mark) for text in texts}
        elif len(typed) not in left and 0 < len(words := _words(texts)) < len(texts) / 2:
            notes.append(f"The column {title} is read as text, since it holds {words[0]}.")
        typed.append([values.get(cell) for cell in cells])
    table = _assembled(name, header, typed)
    table.notes.extend(notes)
    return table


def _trim(rows: list[list[str]]) -> list[str]:
    """Drop a row of units from the top, and a row of totals from the bottom."""
    notes = []
    if len(rows) > 2 and all(
        (_words({cell}) or cell == "-")
        and not re.search("[0-9]{2}|^[0-9]", cell)
        and _marks({row[at] for row in rows[1:]} - {""})
        for at, cell in enumerate(rows[0])
        if cell
    ):
        del rows[0]
        notes.append("The row below the column names is left out, since it holds only units.")
    # "Total" is also a grade of damage, so it counts only below names that never repeat.
    if len(rows) > 1 and rows[-1][0].casefold().rstrip(": ") in TOTALS:
        above = [row[0] for row in rows[:-1]]
        if len(set(above)) == len(above) and rows[-1][0] not in above:
            del rows[-1]
            notes.append("The last row is left out, since it holds totals.")
    return notes


def _words(texts: set[str]) -> list[str]:
    return sorted(text for text in texts if not re.fullmatch(r"[0-9.,' +-]+", _digits(text)))


def numbers_among(name: str, column: str, texts: set[str], unit: str = "") -> dict[str, float]:
    """Those of a column's texts that are numbers, perhaps with the unit. They share one decimal mark."""
    bare = {text: text.removeprefix(unit).removesuffix(unit).strip() for text in texts}
    numeric = {t for t in bare.values() if any(form.fullmatch(_digits(t)) for form in NUMBERS.values())}
    marks = _marks(numeric)
    mark = marks if len(marks) == 1 else _usual(name, column, numeric, "")
    return {text: float(_number(each, mark) or 0) for text, each in bare.items() if each in numeric}


def _digits(text: str) -> str:
    """Wide digits, a typographer's minus and an accountant's brackets, as a keyboard has them."""
    plain = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    return f"-{plain[1:-1]}" if plain[:1] + plain[-1:] == "()" else plain


def _header_and_rows(name: str, lines: Iterator[Sequence[str]]) -> tuple[list[str], list[list[str]]]:
    # Equal cells share one string, which is what keeps a long table small.
    seen: dict[str, str] = {}
    tidy = (
        [seen.get(cell) or seen.setdefault(cell, " ".join(cell.split())) for cell in row] for row in lines
    )
    filled = ((line, row) for line, row in enumerate(tidy, 1) if any(row))
    head = list(itertools.islice(filled, HEAD))
    counts = [len(row) - row.count("") for _line, row in head]
    start = next((at for at, count in enumerate(counts) if 2 * count > max(counts)), None)
    if start is None:
        raise _no_rows(name)
    # Bare numbers are no names: decimal commas have made their row longer than the one above.
    if start and counts[start - 1] > 1 and not _words(set(head[start][1]) - {""}):
        start -= 1
    header, rows = head[start][1], []
    width = len(header)
    for line, row in itertools.chain(head[start + 1 :], filled):
        if any(row[width:]):
            raise HubError(
                _(
                    "In %(file)s, row %(row)s has more values than there are column names. "
                    "Put quotation marks around a value that holds the separator."
                )
                % {"file": name, "row": line}
            )
        if row != header:
            rows.append(row if len(row) == width else (row + [""] * width)[:width])
            _require_within(name, len(rows), width)
    return header, rows


def _marks(texts: set[str]) -> str:
    """The decimal marks with which all of a column reads as numbers."""
    given = [_digits(text) for text in texts if text.casefold() not in MISSING_NUMBER]
    if given and UNIT.search(given[0]) and len({tuple(UNIT.findall(text)) for text in given}) == 1:
        given = [UNIT.sub("", text) for text in given]
    return "".join(mark for mark, form in NUMBERS.items() if given and all(map(form.fullmatch, given)))


def _usual(name: str, column: str, texts: set[str], usual_mark: str) -> str:
    doubtful = min((text for text in texts if "," in text), default="")
    if doubtful and usual_mark != ",":
        raise HubError(
            _(
                "In %(file)s, the comma in %(value)s, in the column %(column)s, could mark decimals or "
                "thousands. Save the table with decimal points and no thousands separators."
            )
            % {"file": name, "value": doubtful, "column": column}
        )
    return "," if doubtful else "."


def _number(text: str, mark: str) -> float | int | None:
    if text.casefold() in MISSING_NUMBER:
        return None
    digits = re.sub(rf"[^0-9eE+\-{mark}]", "", UNIT.sub("", _digits(text))).replace(mark, ".")
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


def _assembled(name: str, header: list[str], columns: Sequence[Sequence[Value | None]]) -> Table:
    named: dict[str, Sequence[Value | None]] = {}
    for place, (title, values) in enumerate(zip(header, columns, strict=False), 1):
        stem = " ".join(title.split())
        if stem or any(value is not None for value in values):
            stem = stem or f"column {place}"
            options = itertools.chain([stem], (f"{stem} {count}" for count in itertools.count(2)))
            named[next(each for each in options if each not in named)] = values
    rows = [
        {title: value for title, value in zip(named, values, strict=True) if value is not None}
        for values in zip(*named.values(), strict=True)
    ]
    if not any(rows):
        raise _no_rows(name)
    return Table(name, list(named), [row for row in rows if row])


def _require_small(name: str, size: int) -> None:
    if size > MOST_MEGABYTES * 1_000_000:
        raise HubError(
            _("%(file)s holds more than %(most)s MB. Leave out the rows or columns that are not needed.")
            % {"file": name, "most": MOST_MEGABYTES}
        )


def _require_within(name: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise HubError(
            _(
                "%(file)s is too large. "
                "A table may have %(rows)s rows, %(columns)s columns and %(cells)s cells."
            )
            % {"file": name, "rows": number(MOST_ROWS), "columns": MOST_COLUMNS, "cells": number(MOST_CELLS)}
        )


def _no_rows(name: str) -> HubError:
    return HubError(_("%(file)s needs a row of column names, and rows of values below it.") % {"file": name})


def _unreadable(name: str) -> HubError:
    return HubError(
        _("%(file)s could not be read: it is damaged, or not a CSV, TSV, Excel (.xlsx) or Parquet file.")
        % {"file": name}
    )
