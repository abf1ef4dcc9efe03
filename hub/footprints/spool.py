"""A list that is kept on disk."""

import contextlib
import os
import pickle
import tempfile
from collections.abc import Iterator
from typing import Generic, Self, TypeVar

from django.conf import settings

Item = TypeVar("Item")


class Spool(contextlib.AbstractContextManager, Generic[Item]):
    """Its file has no name, so nothing else can write to it and a kill leaves nothing behind."""

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile(dir=settings.DATA_DIR)
        self._starts: list[int] = []
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def add(self, item: Item) -> int:
        """Gives its place."""
        self._starts.append(self._file.seek(0, os.SEEK_END))
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[Item]:
        return (self[place] for place in range(len(self._starts)))

    def __getitem__(self, place: int) -> Item:
        self._file.seek(self._starts[place])
        return pickle.load(self._file)
