"""Limiting guesses at a password.

They are counted by account and never by address, which a whole room may share. A browser that has been
signed in to the account has a count of its own, so that someone else's guesses cannot keep its owner out.
"""

import contextlib
import math
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import ngettext

from hub.accounts.models import User
from hub.errors import NotAllowed

MOST = 10
PERIOD = timedelta(minutes=10)
COOKIE = f"{settings.SESSION_COOKIE_NAME}_browser"
COOKIE_AGE = timedelta(days=365)


@contextlib.contextmanager
def guessing(user: User, from_own_browser: bool) -> Iterator[None]:
    """Allow one check of the password, by a block that raises if it is wrong."""
    counted = user.guesses.filter(from_own_browser=from_own_browser)
    # It is counted before it is checked, or many guesses sent at once would all be let through.
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).values("pk").filter(pk=user.pk).first()
        now = timezone.now()
        user.guesses.filter(made_at__lte=now - PERIOD).delete()
        times = sorted(counted.values_list("made_at", flat=True))
        if len(times) >= MOST:
            raise _too_many(times[0] + PERIOD - now)
        user.guesses.create(from_own_browser=from_own_browser)
    yield
    counted.delete()


def forget(user: User) -> None:
    user.guesses.all().delete()


def mark_browser(response: HttpResponse, user: User) -> HttpResponse:
    response.set_signed_cookie(
        COOKIE, str(user.pk), max_age=COOKIE_AGE, secure=settings.BEHIND_TLS, httponly=True, samesite="Lax"
    )
    return response


def is_own_browser(request: HttpRequest, user: User) -> bool:
    return request.get_signed_cookie(COOKIE, "", max_age=COOKIE_AGE) == str(user.pk)


def _too_many(wait: timedelta) -> NotAllowed:
    minutes = math.ceil(wait.total_seconds() / 60)
    text = ngettext(
        "Too many wrong passwords. Wait %(count)s minute, or ask an organiser for a sign-in link.",
        "Too many wrong passwords. Wait %(count)s minutes, or ask an organiser for a sign-in link.",
        minutes,
    )
    return NotAllowed(text % {"count": minutes})
