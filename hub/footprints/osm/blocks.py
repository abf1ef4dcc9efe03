"""Cutting a PBF file between its blocks, each of which stands alone."""

import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from hub.progress import Progress

# What a block may hold, by the first byte of its group of objects.
NODES, WAYS, RELATIONS = b"\x0a\x12", b"\x1a", b"\x22"
RUN_BYTES = 3 << 20
LARGEST_BLOCK = 32 << 20
NUMBER = rb"([\x80-\xff]{0,4}[\x00-\x7f])"
# The last field of a block's header is the block's size.
SIZE = re.compile(rb"\x18" + NUMBER + rb"\Z")
# A block states its size unpacked. Inside it are a table of strings, then groups, then a few numbers.
PACKED = re.compile(rb"\x10" + NUMBER + rb"\x1a" + NUMBER)
STRINGS, GROUP = re.compile(rb"\x0a" + NUMBER), re.compile(rb"\x12" + NUMBER + rb"(?=(.))", re.DOTALL)
# Too little to be another group.
SPARE_BYTES = 8


def runs(path: Path, kinds: bytes, length: int, progress: Progress) -> Iterator[bytes]:
    """Small files, each with the header and up to so many of the blocks that may hold these kinds."""
    size = path.stat().st_size
    with path.open("rb") as file:
        header = b"".join(_block(file))
        while True:
            done, run, unpacked = file.tell(), [header], 0
            progress(done / size, f"Reading OpenStreetMap data: {done / 1e6:,.0f} of {size / 1e6:,.0f} MB")
            while len(run) <= length and unpacked < RUN_BYTES and file.tell() < size:
                lead, body = _block(file)
                if _only_kind(body) in kinds:
                    run.append(lead + body)
                    unpacked += max(len(body), _number(PACKED.match(body)))
            yield b"".join(run)
            if file.tell() == size:
                return


def _block(file: io.BufferedReader) -> tuple[bytes, bytes]:
    lead = file.read(4)
    header = file.read(min(int.from_bytes(lead), 1 << 16))
    size = _number(SIZE.search(header))
    if not 0 < size <= LARGEST_BLOCK or len(body := file.read(size)) < size:
        raise ValueError("not a whole block")
    return lead + header, body


def _only_kind(body: bytes) -> bytes:
    """Empty if it may hold several. Only its start is unpacked."""
    if not (packed := PACKED.match(body)):
        return b""
    data = memoryview(body)[packed.end() :]
    strings = STRINGS.match(zlib.decompressobj().decompress(data, 8))
    if not strings or (start := strings.end() + _number(strings)) > LARGEST_BLOCK:
        return b""
    group = GROUP.match(zlib.decompressobj().decompress(data, start + 8), start)
    if not group or _number(packed) - group.end() - _number(group) > SPARE_BYTES:
        return b""
    return group[2] if group[2] in NODES + WAYS + RELATIONS else b""


def _number(found: re.Match[bytes] | None) -> int:
    return sum((byte & 127) << 7 * place for place, byte in enumerate(found[1])) if found else 0
