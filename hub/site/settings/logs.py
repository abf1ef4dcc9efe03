"""What is logged, and in what form."""

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "hub.site.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refused requests are routine, and their paths can hold sign-in tokens.
        "django.request": {"level": "ERROR"},
        # GDAL's complaints about a file reach the user as one sentence instead.
        "rasterio": {"level": "CRITICAL"},
        "pyogrio": {"level": "CRITICAL"},
    },
}
