"""Long lists, a part at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

# So many ids go in one query.
AT_ONCE = 5000


def in_runs(items: Sequence[Any], size: int = AT_ONCE) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))
