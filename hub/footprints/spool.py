"""A list that is kept on disk. Its type, and never its file, says what the items are made of."""

import contextlib
import dataclasses
import io
import os
import tempfile
from collections.abc import Iterator
from typing import IO, Any, Generic, Self, TypeVar, get_args, get_type_hints

import numpy as np
from django.conf import settings
from pydantic import ConfigDict, TypeAdapter

Item = TypeVar("Item")
WITH_NAN = ConfigDict(ser_json_inf_nan="constants")


class Spool(contextlib.AbstractContextManager, Generic[Item]):
    """Its file has no name, so nothing else can write to it and a kill leaves nothing behind."""

    # Python sets it to the `Spool[Kind]` that was called.
    __orig_class__: Any

    def __enter__(self) -> Self:
        self._form: Any = _form_of(*get_args(self.__orig_class__))
        self._file = tempfile.TemporaryFile(dir=settings.DATA_DIR)
        self._starts: list[int] = []
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def add(self, item: Item) -> int:
        """Gives its place."""
        self._starts.append(self._file.seek(0, os.SEEK_END))
        self._form.write(self._file, item)
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[Item]:
        return (self[place] for place in range(len(self._starts)))

    def __getitem__(self, place: int) -> Item:
        self._file.seek(self._starts[place])
        return self._form.read(self._file)


class _Json:
    def __init__(self, kind: Any) -> None:
        self.adapter = TypeAdapter(kind, config=WITH_NAN)

    def write(self, file: IO[bytes], value: Any) -> None:
        text = self.adapter.serializer.to_json(value)
        file.writelines([len(text).to_bytes(8), text])

    def read(self, file: IO[bytes]) -> Any:
        return self.adapter.validator.validate_json(file.read(int.from_bytes(file.read(8))))


class _Array:
    """Of numbers, or of Python's strings."""

    texts = _Json(list[str])

    def write(self, file: IO[bytes], value: np.ndarray) -> None:
        file.write(bytes([value.dtype.hasobject]))
        if value.dtype.hasobject:
            self.texts.write(file, value.tolist())
        else:
            np.lib.format.write_array(file, value, allow_pickle=False)

    def read(self, file: IO[bytes]) -> np.ndarray:
        if any(file.read(1)):
            return np.array(self.texts.read(file), object)
        return np.lib.format.read_array(file, allow_pickle=False)


class _Blobs:
    sizes = _Json(list[int])

    def write(self, file: IO[bytes], value: list[bytes]) -> None:
        self.sizes.write(file, list(map(len, value)))
        file.write(b"".join(value))

    def read(self, file: IO[bytes]) -> list[bytes]:
        sizes = self.sizes.read(file)
        return list(map(io.BytesIO(file.read(sum(sizes))).read, sizes))


class _Fields:
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        self.forms: dict[str, Any] = {name: _form_of(hint) for name, hint in get_type_hints(kind).items()}

    def write(self, file: IO[bytes], value: Any) -> None:
        for name, form in self.forms.items():
            form.write(file, getattr(value, name))

    def read(self, file: IO[bytes]) -> Any:
        return self.kind(*(form.read(file) for form in self.forms.values()))


def _form_of(kind: Any) -> _Json | _Array | _Blobs | _Fields:
    if kind is np.ndarray:
        return _Array()
    if kind == list[bytes]:
        return _Blobs()
    return _Fields(kind) if dataclasses.is_dataclass(kind) else _Json(kind)
