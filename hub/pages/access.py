"""Every page needs a signed-in user unless it says otherwise. Some need more."""

import functools
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from hub.accounts.models import Role
from hub.api import user_of


def organisers_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @functools.wraps(view)
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        user_of(request).require(Role.ORGANISER)
        return view(request, **kwargs)

    return checked
