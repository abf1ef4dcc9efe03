"""Where the hub keeps things, and whom it asks."""

import os

from hub.site.datadir import data_dir, secret_key
from hub.site.variables import well_formed

# Before a library parses it, whose complaint would not name it.
well_formed("DATABASE_URL")
DATA_DIR = data_dir()
SECRET_KEY = secret_key(DATA_DIR)
# Hosts on a private network, each with a port or without, from which the hub may fetch.
ALLOWED_SOURCES = os.environ.get("TRAINATHON_ALLOWED_SOURCES", "").replace(",", " ").split()
OVERPASS = os.environ.get("TRAINATHON_OVERPASS") or "https://overpass-api.de/api/interpreter"
IMAGERY_CATALOG = os.environ.get("TRAINATHON_IMAGERY_CATALOG") or "https://api.imagery.hotosm.org/stac"

ENCODER = os.environ.get("TRAINATHON_ENCODER") or "facebook/dinov2-small"
TRACER = os.environ.get("TRAINATHON_TRACER") or "facebook/sam2.1-hiera-tiny"
# By default torch's threads spin while they wait for each other. Once anything else wants a core, as the
# web server does, that slows both several times over.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
CACHE_DIR = DATA_DIR / "cache"
CACHE_BYTES = float(well_formed("TRAINATHON_CACHE_GB") or 8) * 1e9
S3_BUCKET = os.environ.get("TRAINATHON_S3_BUCKET", "")
S3_ENDPOINT = os.environ.get("TRAINATHON_S3_ENDPOINT", "")
REDIS_URL = os.environ.get("REDIS_URL", "")
MEDIA_ROOT = DATA_DIR / "files"
BROKER_FILE = DATA_DIR / "broker.sqlite3"
METRICS_TOKEN = well_formed("TRAINATHON_METRICS_TOKEN")
