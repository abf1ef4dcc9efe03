"""Every page needs a signed-in user unless it says otherwise. Some need more."""

import functools
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from hub.accounts.models import Role
from hub.api import user_of


def organisers_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @functools.wraps(view)
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        user_of(request).require(Role.ORGANISER)
        return view(request, **kwargs)

    return checked


def reach_notice(request: HttpRequest) -> str:
    """To go beside an address that an organiser may pass on."""
    if split_domain_port(request.get_host())[0] not in ("localhost", "127.0.0.1", "[::1]"):
        return ""
    return _(
        "That address works only on this computer. For other devices, run the hub with --host 0.0.0.0, "
        "and put this computer's address on the network in its place."
    )
