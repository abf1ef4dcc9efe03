"""From things' columns, which hold numbers and texts, to a matrix."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

MOST_TEXTS = 30
FEWEST_WITH_A_TEXT = 3
LARGEST = float(np.finfo(np.float32).max)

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
        texts = [
            each
            for each, count in counts.most_common()
            if isinstance(each, str) and count >= FEWEST_WITH_A_TEXT
        ]
        if len(counts) > 1 or counts.total() < len(rows):
            inputs += [(name, None)] * any(not isinstance(each, str) for each in counts)
            inputs += [(name, text) for text in texts[:MOST_TEXTS]]
    return inputs


def matrix_of(rows: Sequence[Row], inputs: Sequence[Input]) -> np.ndarray:
    """NaN stands for a missing number."""
    places = {(name, text): place for place, (name, text) in enumerate(inputs)}
    matrix = np.tile([np.nan if text is None else 0 for _, text in inputs], (len(rows), 1)).astype(float)
    for cells, row in zip(matrix, rows, strict=True):
        for name, value in row.items():
            text = _text(value) if isinstance(value, str) else None
            if (place := places.get((name, text))) is not None:
                cells[place] = value if text is None else 1
    return matrix.clip(-LARGEST / 1e9, LARGEST / 1e9).astype(np.float32)


def _text(value: str) -> str:
    return value.strip().casefold()
