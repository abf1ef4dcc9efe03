"""Files that the cache should hold before anyone asks, and making as many of them as fit."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hub.progress import Progress

# As many as are made together, between two reports of progress.
GROUP = 8


@dataclass(frozen=True)
class Batch:
    """Pieces of one kind for one project, the most needed first."""

    name: str
    pieces: Sequence[Any]
    files: Callable[[Any], list[Path]]
    make: Callable[[list[Any]], object]
    likely_bytes: int


@dataclass
class Count:
    ready: int = 0
    waiting: int = 0
    no_room: int = 0


@dataclass
class Stock:
    """Only looks, unless `fills`. Each batch takes from the room that the earlier ones left."""

    room: float
    fills: bool

    def take(self, batch: Batch, progress: Progress) -> Count:
        count = Count()
        for group in self._groups(batch, count):
            if self.fills:
                progress(
                    count.ready / len(batch.pieces), f"{batch.name}: {count.ready:,} of {len(batch.pieces):,}"
                )
                batch.make(group)
            for piece in group:
                self.room += batch.likely_bytes
                if not self._keep(batch.files(piece), count):
                    self.room -= batch.likely_bytes
                    count.waiting += 1
        return count

    def _groups(self, batch: Batch, count: Count) -> Iterator[list[Any]]:
        """The pieces that are missing and fit, with room set aside for each."""
        group: list[Any] = []
        for piece in batch.pieces:
            # What was set aside is only a guess, so settle it before deciding that the room is gone.
            if group and (len(group) == GROUP or self.room < batch.likely_bytes):
                yield group
                group = []
            if self.room < batch.likely_bytes:
                count.no_room += 1
            elif not self._keep(batch.files(piece), count):
                self.room -= batch.likely_bytes
                group.append(piece)
        if group:
            yield group

    def _keep(self, files: Iterable[Path], count: Count) -> bool:
        """Count a piece if it is there."""
        size = 0
        try:
            for file in files:
                size += file.stat().st_size
                if self.fills:
                    os.utime(file)  # The cache drops its oldest files first.
        except FileNotFoundError:
            return False
        self.room -= size
        count.ready += 1
        return True
