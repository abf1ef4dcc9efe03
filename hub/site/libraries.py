"""GeoDjango's GDAL and GEOS are the copies inside the rasterio and shapely wheels."""

from importlib import import_module
from pathlib import Path


def bundled_library(package: str, name: str) -> str | None:
    """The library's path, or None where the package was built on the system's own copy."""
    # Importing the package loads the libraries that this one depends on.
    folder = Path(import_module(package).__path__[0])
    found = [*folder.parent.glob(f"{package}.libs/*{name}*"), *folder.glob(f".dylibs/*{name}*")]
    return str(found[0]) if found else None
