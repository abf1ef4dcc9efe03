"""Settings. Those that an operator may change come from the environment; see docs/operators.md."""

import hashlib
import os
from pathlib import Path
from typing import Any

import dj_database_url
import rest_framework
import tzlocal

from hub.site.datadir import data_dir, secret_key
from hub.site.libraries import bundled_library

DATA_DIR = data_dir()
SECRET_KEY = secret_key(DATA_DIR)
DEBUG = False
ALLOWED_HOSTS = os.environ.get("TRAINATHON_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]").split(",")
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
CACHE_BYTES = float(os.environ.get("TRAINATHON_CACHE_GB", "8")) * 1e9
MEDIA_ROOT = DATA_DIR / "files"
BROKER_FILE = DATA_DIR / "broker.sqlite3"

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
        },
    }
}
if os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.config(
        engine="django.contrib.gis.db.backends.postgis", conn_max_age=600, conn_health_checks=True
    )
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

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

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hub.pages.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "hub.pages.middleware.HubErrorPage",
]

ROOT_URLCONF = "hub.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "hub.pages.forms.Renderer"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between ports, so two hubs on one laptop need different names.
SESSION_COOKIE_NAME = f"session_{hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:6]}"
# Browsers ignore this header on plain HTTP, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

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

DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 500

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French"), ("es", "Spanish")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
# DRF is not an installed app, so Django would not find its catalogs.
LOCALE_PATHS = [Path(__file__).parents[1] / "locale", Path(rest_framework.__file__).parent / "locale"]

# The laptop's clock is the room's clock.
TIME_ZONE = tzlocal.get_localzone_name() or "UTC"
USE_TZ = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "hub.accounts.authentication.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "hub.api.FirstRenderer",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNICODE_JSON": False,
    "EXCEPTION_HANDLER": "hub.api.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Trainathon",
    "DESCRIPTION": "Projects, tasks, reviews, models and releases. Published data is under /stac/.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/",
    "ENUM_NAME_OVERRIDES": {
        "AttachmentKind": "hub.attachments.models.Kind",
        "ImageryRole": "hub.imagery.api.ROLES",
        "JobState": "hub.jobs.models.Job.State",
        "TaskState": "labeling.tasks.models.Task.State",
    },
}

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
