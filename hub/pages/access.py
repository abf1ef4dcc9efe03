"""Who may open a page, and at what address. Every page needs a signed-in user unless it says otherwise."""

import functools
import ipaddress
import os
import socket
from collections.abc import Callable
from typing import Any

import psutil
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from hub.accounts.models import Role
from hub.api import user_of

# The supervisor tells the web server's processes the address and port in this environment variable.
LISTENING = "TRAINATHON_LISTENING"
OWN_NAMES = ("localhost", "127.0.0.1", "[::1]", "0.0.0.0")
# Containers, virtual machines and VPNs have addresses that nobody else in the room can reach.
VIRTUAL = ("br-", "docker", "lxc", "podman", "tailscale", "tun", "utun", "vbox", "virbr", "vmnet", "wg", "zt")


def organisers_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @functools.wraps(view)
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        user_of(request).require(Role.ORGANISER)
        return view(request, **kwargs)

    return checked


def network_urls(ip: str, port: int) -> list[str]:
    """Where other devices reach a hub that listens on this address, the likeliest first."""
    hosts = _interface_addresses() if ipaddress.ip_address(ip).is_unspecified else [ip]
    return [
        f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        for host in hosts
        if not ipaddress.ip_address(host).is_loopback
    ]


def _interface_addresses() -> list[str]:
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    ranked = sorted(
        (name.startswith(VIRTUAL), ipaddress.ip_address(each.address).is_link_local, name, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    )
    return [address for *_rank, address in ranked]


def _is_local(request: HttpRequest) -> bool:
    return split_domain_port(request.get_host())[0] in OWN_NAMES


def room_url(request: HttpRequest) -> str | None:
    """The hub's address for other devices, with no slash at its end. None if they cannot reach it."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL
    if not _is_local(request):
        return f"{request.scheme}://{request.get_host()}"
    ip, port = os.environ.get(LISTENING, "127.0.0.1 0").split()
    return next(iter(network_urls(ip, int(port))), None)


def link_to(request: HttpRequest, path: str) -> str:
    """An address that an organiser may pass on."""
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def reach_notice(request: HttpRequest) -> str:
    """To go beside such an address."""
    if settings.PUBLIC_URL or not _is_local(request):
        return ""
    if url := room_url(request):
        return _("That address works only on this computer. Other devices reach the hub at %(url)s.") % {
            "url": url
        }
    return _(
        "That address works only on this computer. For other devices, run the hub with --host 0.0.0.0, "
        "and put this computer's address on the network in its place."
    )
