"""The public address, TLS, accounts and cookies."""

import contextlib
import hashlib
import os
import re
from urllib.parse import urlsplit

from hub.errors import HubError
from hub.site.settings.services import SECRET_KEY
from hub.site.settings.web import MIDDLEWARE


def _origin(given: str) -> str:
    """The address as a browser writes it in the Origin header."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(given)
        host = (parts.hostname or "").encode("idna").decode()
        is_bare = not re.search(r"[\s@?#]", given) and parts.path in ("", "/") and parts.port != 0
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        if is_bare and usual_port and re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*|[0-9a-f:]+", host):
            port = "" if parts.port in (None, usual_port) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    raise HubError("TRAINATHON_URL must be an address with no path, such as https://hub.example.org.")


_given = os.environ.get("TRAINATHON_URL", "").strip()
# With no slash at its end. It is empty for a hub in a room, whose address may change.
PUBLIC_URL = _origin(_given) if _given else ""
# The hub speaks no TLS itself, so an https address means that a proxy stands before it.
BEHIND_TLS = PUBLIC_URL.startswith("https:")

DEBUG = False
_loopback = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = os.environ.get("TRAINATHON_ALLOWED_HOSTS", "").replace(",", " ").split() or _loopback
if PUBLIC_URL:
    # A hub that knows its name never answers to all, whatever address it listens on.
    _host = re.sub(r":\d+$", "", urlsplit(PUBLIC_URL).netloc)
    ALLOWED_HOSTS = [each for each in dict.fromkeys([_host, *_loopback, *ALLOWED_HOSTS]) if each != "*"]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = BEHIND_TLS
# Browsers ignore this header on plain HTTP, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_TLS else None
if BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Probes and Prometheus come to each process, and not through the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)/?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # This asks for `preload`, which lets anyone have the whole domain built into browsers as HTTPS only.
    # That takes months to undo, and is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

MIDDLEWARE += ["django.middleware.clickjacking.XFrameOptionsMiddleware"]

AUTH_USER_MODEL = "accounts.User"
PASSWORD_HASHERS = ["hub.accounts.hashing.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between ports, so two hubs on one laptop need different names.
SESSION_COOKIE_NAME = f"session_{hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:6]}"
