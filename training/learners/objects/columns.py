"""From things' columns, which hold numbers and texts, to a matrix."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

MOST_KINDS = 40
FEWEST_OF_A_KIND = 3
LARGEST = 1e15

# A column's name, with the text that it is asked to equal, or None for its number.
Input = tuple[str, str | None]
Row = Mapping[str, Any]


def choose_inputs(rows: Sequence[Row]) -> list[Input]:
    """Names and addresses, which are different in each row, give none."""
    seen: dict[str, Counter[Any]] = defaultdict(Counter)
    for row in rows:
        for name, value in row.items():
            seen[name][_text(value) if isinstance(value, str) else value] += 1
    inputs: list[Input] = []
    for name, counts in sorted(seen.items()):
        if len(counts) == 1 and counts.total() == len(rows):
            continue
        numbers = [each for each in counts if not isinstance(each, str)]
        # A few whole numbers may well be codes, such as those of regions, and have no order.
        are_codes = 2 < len(numbers) <= MOST_KINDS and all(each % 1 == 0 for each in numbers)
        kinds = [
            _text(each)
            for each, count in counts.most_common()
            if count >= FEWEST_OF_A_KIND and (are_codes or isinstance(each, str))
        ]
        inputs += [(name, None)] * bool(numbers) + [
            (name, text) for text in dict.fromkeys(kinds[:MOST_KINDS])
        ]
    return inputs


def matrix_of(rows: Sequence[Row], inputs: Sequence[Input]) -> np.ndarray:
    """NaN stands for a missing number."""
    matrix = np.empty((len(rows), len(inputs)), np.float32, order="F")
    places = defaultdict(list)
    for place, (name, text) in enumerate(inputs):
        places[name].append((place, text))
    for name, asked in places.items():
        values = [row.get(name) for row in rows]
        distinct = {value: index for index, value in enumerate(dict.fromkeys(values))}
        which = np.array([distinct[value] for value in values], int)
        for place, text in asked:
            matrix[:, place] = np.take([_cell(value, text) for value in distinct], which)
    return np.ascontiguousarray(matrix)


def _cell(value: Any, text: str | None) -> float:
    if text is not None:
        return value is not None and _text(value) == text
    return np.nan if value is None or isinstance(value, str) else min(max(value, -LARGEST), LARGEST)


def _text(value: Any) -> str:
    return value.strip().casefold() if isinstance(value, str) else f"{value:.15g}"
