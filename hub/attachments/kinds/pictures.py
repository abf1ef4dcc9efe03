"""Reading a folder or zip of photos, and making each fit to show."""

import contextlib
import io
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from PIL import ExifTags, Image, ImageOps
from PIL.ExifTags import GPS

from hub.archives import DAMAGE, is_hidden, open_zip
from hub.errors import HubError
from hub.files import require_file

LONGEST_SIDE = 1280
MOST_FILES = 20_000
MOST_MEGABYTES = 50
MOST_PIXELS = 80_000_000

Opener = Callable[[], IO[bytes]]


class Unusable(Exception):
    """Its message says why, for a report."""


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    """Upright, small, and with no metadata."""
    longitude: float | None
    latitude: float | None
    heading: float | None


@contextlib.contextmanager
def files_in(path: Path) -> Iterator[dict[str, Opener]]:
    """The files of a folder or zip, or one file alone, by name. Nothing is ever unpacked under its name."""
    with contextlib.ExitStack() as stack:
        files: dict[str, Opener]
        if path.is_dir():
            found = (each for each in path.rglob("*") if each.is_file())
            files = {each.relative_to(path).as_posix(): partial(io.FileIO, each) for each in found}
        elif path.suffix.lower() == ".zip":
            archive = stack.enter_context(open_zip(path))
            members = (each for each in archive.infolist() if not each.is_dir())
            files = {each.filename.replace("\\", "/"): partial(archive.open, each) for each in members}
        else:
            require_file(path)
            files = {path.name: partial(io.FileIO, path)}
        shown = {name: files[name] for name in sorted(files) if not is_hidden(name)}
        if len(shown) > MOST_FILES:
            raise HubError(
                f"{path.name} holds {len(shown):,} files. Attach {MOST_FILES:,} at most at a time."
            )
        yield shown


def read_picture(opener: Opener) -> Picture:
    too_large = Unusable(f"larger than {MOST_MEGABYTES} MB or {MOST_PIXELS // 1_000_000} megapixels")
    try:
        with opener() as file:
            data = file.read(MOST_MEGABYTES * 1_000_000 + 1)
        if len(data) > MOST_MEGABYTES * 1_000_000:
            raise too_large
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP"]) as opened,
        ):
            # A JPEG is then decoded at a fraction of its size.
            opened.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            return Picture(_reduced(opened), *_place(opened.getexif().get_ifd(ExifTags.IFD.GPSInfo)))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (*DAMAGE, SyntaxError) as error:
        raise Unusable("damaged, or not JPEG, PNG or WebP") from error


def _reduced(opened: Image.Image) -> bytes:
    opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(opened).convert("RGBA")
    # A new picture has none of the old one's metadata.
    bare, buffer = Image.new("RGB", upright.size, "white"), io.BytesIO()
    bare.paste(upright, mask=upright)
    bare.save(buffer, "JPEG", quality=82)
    return buffer.getvalue()


def _place(gps: Mapping[int, Any]) -> tuple[float | None, float | None, float | None]:
    lon = _angle(gps.get(GPS.GPSLongitude)) * (-1 if "W" in str(gps.get(GPS.GPSLongitudeRef)).upper() else 1)
    lat = _angle(gps.get(GPS.GPSLatitude)) * (-1 if "S" in str(gps.get(GPS.GPSLatitudeRef)).upper() else 1)
    # A phone with no fix writes 0, 0.
    if not (abs(lon) <= 180 and abs(lat) <= 90 and (lon or lat)):
        return None, None, None
    heading = _angle(gps.get(GPS.GPSImgDirection))
    return lon, lat, heading if 0 <= heading <= 360 else None


def _angle(parts: Any) -> float:
    """From degrees, with or without minutes and seconds."""
    try:
        return sum(
            float(part) / 60**at for at, part in enumerate(parts if isinstance(parts, tuple) else [parts])
        )
    except (TypeError, ValueError, ZeroDivisionError):
        return math.nan
