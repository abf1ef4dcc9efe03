import atexit
import os
import shutil
import tempfile

os.environ["TRAINATHON_DATA_DIR"] = tempfile.mkdtemp(prefix="trainathon-tests-")
atexit.register(shutil.rmtree, os.environ["TRAINATHON_DATA_DIR"], ignore_errors=True)
# No address, so that a test that forgets its own server asks none.
os.environ["TRAINATHON_OVERPASS"] = os.environ["TRAINATHON_IMAGERY_CATALOG"] = "none"
# Playwright keeps an event loop in the main thread, which Django takes for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from hub.site.settings import *  # noqa: E402, F403
from hub.site.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads meet the same locks as a real hub's processes.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MEDIA_URL = "/unused/"
