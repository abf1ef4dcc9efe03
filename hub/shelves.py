"""A folder of things that can be made again, and that anyone may trim at any moment."""

import os
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def read(self, name: str, changes: bool = False) -> bytes:
        """Raises FileNotFoundError. `changes` says that another machine may have written it anew."""
        # The oldest go first.
        os.utime(self.folder / name)
        return (self.folder / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        write_atomically(self.folder / name, content)
