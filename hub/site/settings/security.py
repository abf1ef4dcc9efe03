"""Hosts, accounts and cookies."""

import hashlib
import os

from hub.site.settings.services import SECRET_KEY

DEBUG = False
ALLOWED_HOSTS = os.environ.get("TRAINATHON_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]").split(",")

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
