"""What is logged, and in what form."""

import sys

from hub.site.variables import well_formed

_format = well_formed("TRAINATHON_LOG_FORMAT") or ("plain" if sys.stderr.isatty() else "json")
_level = well_formed("TRAINATHON_LOG_LEVEL").upper() or "WARNING"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "hub.site.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
        "json": {"()": "hub.site.logs.JsonLines"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _format}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "hub": {"level": _level},
        # Refused requests are routine, and their paths can hold sign-in tokens.
        "django.request": {"level": "ERROR"},
        # GDAL's complaints about a file reach the user as one sentence instead.
        "rasterio": {"level": "CRITICAL"},
        "pyogrio": {"level": "CRITICAL"},
    },
}
