"""allauth speaks the protocol, and the hub takes over once it knows who has come.

So allauth shows no page and stores no row, and a hub can turn it off again with nothing left behind.
"""

from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from hub.accounts.osm.identities import Identity, account_of, connect
from hub.api import user_of


class Adapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        account = sociallogin.account
        name = account.extra_data["userinfo"].get("preferred_username", "")
        identity = Identity(f"{settings.OSM_URL}#{account.uid}", name)
        if sociallogin.state["process"] == AuthProcess.CONNECT and request.user.is_authenticated:
            connect(user_of(request), identity)
            messages.success(request, _("Your OpenStreetMap account is connected."))
            raise ImmediateHttpResponse(redirect("account"))
        login(request, account_of(identity))
        raise ImmediateHttpResponse(HttpResponseRedirect(sociallogin.state.get("next") or "/"))

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: str | None = None, **details: Any
    ) -> NoReturn:
        raise ImmediateHttpResponse(go_back(request) if error == AuthError.CANCELLED else failed(request))


def go_back(request: HttpRequest) -> HttpResponse:
    return redirect("account" if request.user.is_authenticated else "sign-in")


def failed(request: HttpRequest) -> HttpResponse:
    messages.error(request, _("OpenStreetMap could not say who you are. The hub may have no internet."))
    return go_back(request)
