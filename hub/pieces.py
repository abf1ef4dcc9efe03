"""Letting GDAL read a GeoTIFF through our own code, so that it is never given an address."""

import contextlib
import io
from collections.abc import Callable, Iterator
from typing import Any

import rasterio
from rasterio.io import DatasetReader

from hub.errors import HubError

NAME = "scene"


class PiecedRaster:
    def __init__(self, size: int, piece: Callable[[int, int], bytes], read_ahead: int = 1 << 16) -> None:
        """`piece` is given a start and a count, and may answer with fewer bytes."""
        self.size, self.piece, self.read_ahead = size, piece, read_ahead
        # GDAL would take an exception for a damaged file, so it is kept here and raised afterwards.
        self.failure: BaseException | None = None

    @contextlib.contextmanager
    def opened(self) -> Iterator[DatasetReader]:
        try:
            with rasterio.open(NAME, driver="GTiff", opener=self._open) as raster:
                yield raster
        finally:
            if self.failure:
                raise self.failure

    def _open(self, path: str, mode: str = "rb") -> io.BufferedReader:
        if path != NAME:
            raise FileNotFoundError(path)
        return io.BufferedReader(_Cursor(self), self.read_ahead)


class _Cursor(io.RawIOBase):
    def __init__(self, file: PiecedRaster) -> None:
        self.file, self.at = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.at = offset + (0, self.at, self.file.size)[whence]
        return self.at

    def readinto(self, buffer: Any) -> int:
        count = min(len(buffer), self.file.size - self.at)
        try:
            body = b"" if self.file.failure or count <= 0 else self.file.piece(self.at, count)
        except (HubError, OSError, KeyboardInterrupt) as error:
            self.file.failure, body = error, b""
        buffer[: len(body)] = body
        self.at += len(body)
        return len(body)
