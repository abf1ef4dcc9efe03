"""Limiting sign-ups on a hub with a public address. Those who come with a join code are not counted."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.addresses import client_address
from hub.accounts.models import SignUp
from hub.errors import NotAllowed

MOST = 50
PERIOD = timedelta(hours=1)


def count_sign_up(request: HttpRequest) -> None:
    if not settings.PUBLIC_URL:
        return
    SignUp.objects.filter(made_at__lte=timezone.now() - PERIOD).delete()
    # It is stored before it is counted, or many sent at once would all be let through.
    own = SignUp.objects.create(address=client_address(request))
    if SignUp.objects.filter(address=own.address).count() > MOST:
        own.delete()
        raise NotAllowed(
            _("Many accounts were just made from your network. Use an event's join code, or try in an hour.")
        )
