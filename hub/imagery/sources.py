"""From what a user names as imagery to files on this machine."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

import requests
from django.conf import settings

from hub.errors import HubError
from hub.imagery.rasters import SUFFIXES
from hub.progress import Progress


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
    address = urlsplit(url)
    target = folder / (Path(unquote(address.path)).name or "imagery.tif")
    try:
        with requests.get(url, stream=True, timeout=60) as response, target.open("wb") as file:
            if not response.ok:
                raise HubError(f"{address.hostname} answered {response.status_code} for {target.name}.")
            size = int(response.headers.get("Content-Length", 0))
            for chunk in response.iter_content(1 << 20):
                file.write(chunk)
                progress(file.tell() / size if size else 0, f"Downloading: {file.tell() / 1e6:.0f} MB")
    except requests.RequestException as error:
        raise HubError(
            f"{target.name} could not be fetched from {address.hostname}. Check the connection."
        ) from error
    return target
