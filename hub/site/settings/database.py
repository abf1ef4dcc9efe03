"""SQLite in the data folder, or PostGIS."""

import os
from typing import Any

import dj_database_url

from hub.site.libraries import bundled_library
from hub.site.settings.services import DATA_DIR

GDAL_LIBRARY_PATH = bundled_library("rasterio", "gdal")
GEOS_LIBRARY_PATH = bundled_library("shapely", "geos_c")

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "hub.geo.sqlite",
        "NAME": DATA_DIR / "hub.sqlite3",
        "CONN_MAX_AGE": None,
        # IMMEDIATE makes writers queue. Without it, two that began by reading would fail.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL",
            "cached_statements": 512,
        },
    }
}
if os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.config(
        engine="django.contrib.gis.db.backends.postgis", conn_max_age=600, conn_health_checks=True
    )
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
