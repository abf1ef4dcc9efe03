"""Settings. Those that an operator may change come from the environment; see docs/operators.md."""

import os
from pathlib import Path

import rest_framework
import tzlocal

from hub.site.settings.database import *  # noqa: F403
from hub.site.settings.logs import *  # noqa: F403
from hub.site.settings.schema import *  # noqa: F403
from hub.site.settings.security import *  # noqa: F403
from hub.site.settings.services import *  # noqa: F403
from hub.site.settings.web import *  # noqa: F403
from hub.site.settings.web import MIDDLEWARE

MIDDLEWARE.insert(0, "hub.site.monitoring.middleware.monitor")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "hub.site",
    "hub.pages",
    "hub.accounts",
    "hub.recipes",
    "hub.projects",
    "hub.storage",
    "hub.jobs",
    "hub.uploads",
    "hub.imagery",
    "hub.footprints",
    "hub.attachments",
    "labeling",
    "labeling.tasks",
    "labeling.reviews",
    "labeling.deliveries",
    "labeling.practice",
    "labeling.events",
    "labeling.volunteers",
    "labeling.bridges",
    "training",
    "training.counts",
    "training.detection",
    "training.explorer",
    "training.tracing",
    "stac_export",
    "stac_export.harvesting",
]

OSM_URL = (os.environ.get("TRAINATHON_OSM_URL") or "https://www.openstreetmap.org").rstrip("/")
OSM_SIGN_IN = bool(os.environ.get("TRAINATHON_OSM_CLIENT_ID") and os.environ.get("TRAINATHON_OSM_SECRET"))
if OSM_SIGN_IN:
    INSTALLED_APPS += [
        "allauth",
        "allauth.account",
        "allauth.socialaccount",
        "allauth.socialaccount.providers.openid_connect",
    ]
    MIDDLEWARE += ["allauth.account.middleware.AccountMiddleware"]
    ACCOUNT_USER_MODEL_EMAIL_FIELD = None
    SOCIALACCOUNT_ADAPTER = "hub.accounts.osm.adapter.Adapter"
    SOCIALACCOUNT_PROVIDERS = {
        "openid_connect": {
            "APP": {
                "provider_id": "osm",
                "name": "OpenStreetMap",
                "client_id": os.environ["TRAINATHON_OSM_CLIENT_ID"],
                "secret": os.environ["TRAINATHON_OSM_SECRET"],
                # OpenStreetMap gives the number and the name under `openid` alone.
                "settings": {"server_url": OSM_URL, "scope": ["openid"], "oauth_pkce_enabled": True},
            }
        }
    }

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French"), ("es", "Spanish")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
# DRF is not an installed app, so Django would not find its catalogs.
LOCALE_PATHS = [Path(__file__).parents[2] / "locale", Path(rest_framework.__file__).parent / "locale"]

# The laptop's clock is the room's clock.
TIME_ZONE = tzlocal.get_localzone_name() or "UTC"
USE_TZ = True
