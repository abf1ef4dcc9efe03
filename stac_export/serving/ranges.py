"""Sending a file, or the part of it that a client asks for."""

import re
from collections.abc import Iterator
from pathlib import Path

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from rest_framework.request import Request

from stac_export.documents.parts import MEDIA_TYPES

BLOCK = 256 * 1024
ONE_RANGE = re.compile(r"bytes=([0-9]{0,20})-([0-9]{0,20})")


def send_file(request: Request, path: Path) -> HttpResponseBase:
    size = path.stat().st_size
    part = _wanted(request.headers.get("Range", ""), size)
    headers = {"Accept-Ranges": "bytes"}
    if part is not None and not part:
        return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
    if part:
        headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}"
    status, span = (206, part) if part else (200, range(size))
    headers["Content-Length"] = str(len(span))
    headers["Content-Type"] = MEDIA_TYPES.get(path.suffix, "application/octet-stream")
    if request.method == "HEAD":
        return HttpResponse(status=status, headers=headers)
    return StreamingHttpResponse(_blocks(path, span), status=status, headers=headers)


def _wanted(header: str, size: int) -> range | None:
    """None asks for the whole file, which HTTP allows as the answer to any range that we cannot read."""
    match = ONE_RANGE.fullmatch(header.strip())
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _blocks(path: Path, span: range) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(span.start)
        for start in span[::BLOCK]:
            yield file.read(min(BLOCK, span.stop - start))
