"""Reading the storms in a HURDAT2 or IBTrACS file."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from hub.errors import HubError
from hub.tables import HEAD, text_rows

HURDAT_ID = re.compile(r"[A-Z]{2}\d{6}")
NEEDED = ("SID", "ISO_TIME", "LAT", "LON")
# In order of preference. HURDAT2 and the first of these give the wind over one minute.
AGENCIES = ("USA", "WMO", "TOKYO", "REUNION", "BOM", "NADI", "WELLINGTON", "NEWDELHI", "CMA", "HKO", "KMA")
TEN_MINUTES = {"TOKYO", "REUNION", "BOM", "NADI", "WELLINGTON", "HKO", "KMA"}
# A wind averaged over ten minutes, as a share of the strongest minute's.
TEN_TO_ONE = 0.93
TIME, LON, LAT, WIND, PRESSURE = range(5)

Rows = Iterator[tuple[int, list[str]]]


@dataclass
class Storm:
    ids: list[str]
    name: str
    year: int
    fixes: np.ndarray = field(default_factory=lambda: np.empty((0, 5)))
    """A row each: Unix time, longitude, latitude, wind in knots and pressure in hPa. NaN is unknown."""
    note: str = ""
    fault: str = ""
    """Why it cannot be used. An archive's other storms are none the worse for it."""

    def __str__(self) -> str:
        return f"{self.name.title()} {self.year} ({self.ids[0]})"


def read_storms(path: Path) -> list[Storm]:
    rows = ((line, row) for line, row in enumerate(text_rows(path)[1], 1) if any(row))
    for line, row in itertools.islice(rows, HEAD):
        names = [cell.strip().upper() for cell in row]
        if HURDAT_ID.fullmatch(names[0]):
            return list(_hurdat(itertools.chain([(line, row)], rows)))
        if set(NEEDED) <= set(names) and (storms := list(_ibtracs(names, rows))):
            return storms
    raise HubError(
        f"{path.name} holds no storm track. Use a HURDAT2 text file, "
        f"or an IBTrACS CSV file with the columns {', '.join(NEEDED)}."
    )


def _hurdat(rows: Rows) -> Iterator[Storm]:
    blocks: list[tuple[list[str], list[tuple[int, list[str]]]]] = []
    for line, row in rows:
        cells = [*(cell.strip().upper() for cell in row[:8]), *[""] * 8][:8]
        if HURDAT_ID.fullmatch(cells[0]):
            blocks.append((cells, []))
        else:
            blocks[-1][1].append((line, cells))
    for (key, name, count, *_rest), lines in blocks:
        storm, fixes = Storm([key], name, int(key[4:])), []
        for line, (day, clock, _record, _status, lat, lon, wind, pressure) in lines:
            try:
                place = _degrees(lon, "EW"), _degrees(lat, "NS")
                fixes.append(_fix(f"{day}T{clock:0>4}", *place, _amount(wind), _amount(pressure)))
            except ValueError:
                storm.fault = storm.fault or f"line {line} is not a date, time, position, wind and pressure"
        if count.isdecimal() and len(lines) < int(count):
            storm.fault = f"it should have {count} lines, but has {len(lines)}, so the file may be cut short"
        yield _with_fixes(storm, fixes)


def _ibtracs(names: list[str], rows: Rows) -> Iterator[Storm]:
    wanted = [*NEEDED, "NAME", "SEASON", "TRACK_TYPE", "USA_ATCF_ID", "WMO_AGENCY"]
    wanted += [f"{agency}_{measure}" for agency in AGENCIES for measure in ("WIND", "PRES")]
    places = {name: names.index(name) for name in wanted if name in names}
    by_storm: dict[str, list[tuple[int, dict[str, str]]]] = {}
    for line, row in rows:
        cells = {name: text for name, at in places.items() if at < len(row) and (text := row[at].strip())}
        # The row of units has no id. A spur is another agency's idea of where the storm began or ended.
        if re.search(r"\d", cells.get("SID", "")) and "spur" not in cells.get("TRACK_TYPE", "").lower():
            by_storm.setdefault(cells.pop("SID"), []).append((line, cells))
    for key, lines in by_storm.items():
        first = lines[0][1]
        others = dict.fromkeys(cells["USA_ATCF_ID"] for _line, cells in lines if "USA_ATCF_ID" in cells)
        year = re.match(r"\d{4}", first.get("SEASON", key))
        storm, fixes = Storm([key, *others], first.get("NAME", "unnamed"), int(year[0]) if year else 0), []
        winds, pressures = _agency(lines, "WIND"), _agency(lines, "PRES")
        for line, cells in lines:
            try:
                wind, pressure = _amount(cells.get(f"{winds}_WIND")), _amount(cells.get(f"{pressures}_PRES"))
                if (
                    wind > 0
                    and (cells.get("WMO_AGENCY", "") if winds == "WMO" else winds).upper() in TEN_MINUTES
                ):
                    wind /= TEN_TO_ONE
                    storm.note = (
                        f"Its ten-minute winds are divided by {TEN_TO_ONE}, to give one-minute winds."
                    )
                fixes.append(
                    _fix(cells["ISO_TIME"], _real(cells["LON"]), _real(cells["LAT"]), wind, pressure)
                )
            except (KeyError, ValueError):
                storm.fault = storm.fault or (
                    f"line {line} needs an ISO_TIME such as 2018-10-10 18:00, "
                    "and numbers for its position, wind and pressure"
                )
        storm.note = f"Its wind is from {winds}_WIND, and its pressure from {pressures}_PRES. {storm.note}"
        yield _with_fixes(storm, fixes)


def _agency(lines: list[tuple[int, dict[str, str]]], measure: str) -> str:
    """One for the whole storm, since agencies disagree. Some report every three hours and some every six."""
    counts = {each: sum(f"{each}_{measure}" in cells for _line, cells in lines) for each in AGENCIES}
    return next(each for each in AGENCIES if 3 * counts[each] >= max(counts.values()))


def _fix(time: str, lon: float, lat: float, wind: float, pressure: float) -> list[float]:
    if not (abs(lon) <= 360 and abs(lat) <= 90):
        raise ValueError
    moment = datetime.fromisoformat(time)
    return [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), lon, lat, wind, pressure]


def _degrees(text: str, letters: str) -> float:
    if not text.endswith(tuple(letters)):
        raise ValueError
    return _real(text[:-1]) * (1 if text[-1] == letters[0] else -1)


def _real(text: str) -> float:
    return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))


def _amount(text: str | None) -> float:
    """The formats write -99, -999, 0 or nothing where it is unknown, and R writes NA."""
    value = _real(text) if text and text != "NA" else 0
    return value if 0 < value < math.inf else math.nan


def _with_fixes(storm: Storm, fixes: list[list[float]]) -> Storm:
    table = np.array(fixes).reshape(-1, 5)
    storm.fixes = table[np.unique(table[:, TIME], return_index=True)[1]]
    for measure in storm.fixes.T[WIND:]:
        if (known := np.isfinite(measure)).any():
            times = storm.fixes[:, TIME]
            measure[:] = np.interp(times, times[known], measure[known], left=np.nan, right=np.nan)
    if len(np.unique(storm.fixes[:, [LON, LAT]] % 360, axis=0)) < 2:
        storm.fault = storm.fault or "it has fewer than two positions"
    return storm
