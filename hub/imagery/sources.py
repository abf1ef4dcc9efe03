"""From what a user names as imagery to files on this machine."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.conf import settings

from hub.errors import HubError
from hub.fetching import Fetcher
from hub.imagery.rasters import SUFFIXES
from hub.progress import Progress

MOST_BYTES = 200_000_000_000


@contextlib.contextmanager
def raster_files(source: str, progress: Progress) -> Iterator[list[Path]]:
    """The rasters of a file, a folder or a URL. Only for the operator's commands: it opens anything."""
    if not source.strip():
        raise HubError("The imagery's path is blank.")
    if urlsplit(source).scheme in ("http", "https"):
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
            yield [_download(source, Path(folder), progress)]
    elif Path(source).is_dir():
        found = [path for path in Path(source).rglob("[!.]*") if path.suffix.lower() in SUFFIXES]
        if not found:
            raise HubError(f"The folder {source} holds no imagery ({', '.join(sorted(SUFFIXES))}).")
        yield sorted(found)
    else:
        yield [Path(source)]


def _download(url: str, folder: Path, progress: Progress) -> Path:
    name = Path(unquote(urlsplit(url).path)).name
    target = folder / (name if name.strip(".") else "imagery.tif")
    with Fetcher(typed=url) as fetcher:
        fetcher.download(url, target, MOST_BYTES, progress)
    return target
