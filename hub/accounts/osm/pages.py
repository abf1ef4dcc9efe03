"""The way to OpenStreetMap and back. None of allauth's own addresses are served."""

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.openid_connect.views import callback
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_GET, require_POST
from requests import RequestException

from hub.accounts.osm import identities
from hub.accounts.osm.adapter import failed
from hub.accounts.pages import SignIn
from hub.api import user_of

PROVIDER = "osm"


@require_POST
@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    process = AuthProcess.CONNECT if request.user.is_authenticated else AuthProcess.LOGIN
    provider = get_adapter().get_provider(request, PROVIDER)
    try:
        return provider.redirect(request, process, SignIn(request=request).get_success_url())
    except RequestException:
        return failed(request)


@require_GET
@login_not_required
def come_back(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        return callback(request, provider_id)
    except RequestException:
        return failed(request)


@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    identities.disconnect(user_of(request))
    return redirect("account")


urlpatterns = [
    path("start/", start, name="osm-start"),
    # allauth finds it by this name and argument.
    path("callback/", come_back, {"provider_id": PROVIDER}, name="openid_connect_callback"),
    path("disconnect/", disconnect, name="osm-disconnect"),
]
