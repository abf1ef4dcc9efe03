"""Fetching from an address that someone else chose, without letting them reach the hub's own network.

A host is resolved once, every address is checked, and the connection goes to one of those addresses. Each
redirect is a new request, checked in the same way. Only the operator can exempt a host.
"""

import contextlib
import ipaddress
import os
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import urljoin, urlsplit

import psutil
import requests
import urllib3
from django.conf import settings
from django.utils.translation import gettext as _
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from hub.errors import HubError
from hub.files import require_room
from hub.progress import Progress, silent
from hub.wording import number

PORTS = {"http": 80, "https": 443}
MOST_REDIRECTS = 5
SILENCE_SECONDS = 30
# After the first `SILENCE_SECONDS`, an answer that trickles more slowly than this is given up.
SLOWEST_BYTES_A_SECOND = 2000
CHUNK = 1 << 20
# A server that answers one of these is asked again, when it says or else after each of these waits.
BUSY = (429, 502, 503, 504)
WAITS = (2, 10, 30)
LONGEST_WAIT = 120
# IPv6 addresses that end in the IPv4 address which they lead to.
WRAPPERS = [ipaddress.ip_network(each) for each in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]
# Some versions of Python take these for global.
UNLISTED = [
    ipaddress.ip_network(each) for each in ("192.0.0.0/24", "2002::/16", "64:ff9b:1::/48", "fec0::/10")
]


class Refused(HubError):
    """The server answered, but not with what was asked for."""

    def __init__(self, message: str, answer: int) -> None:
        super().__init__(message)
        self.answer = answer


class Unreachable(HubError):
    """The connection failed, and may work next time."""


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == PORTS[self.scheme] else f"{host}:{self.port}"


def origin_of(url: str) -> Origin:
    """Read as requests will read it, so that what is checked is what is reached."""
    with contextlib.suppress(requests.RequestException, ValueError):
        parts = urlsplit(requests.Request("GET", url).prepare().url or "")
        if parts.scheme in PORTS and parts.hostname:
            return Origin(parts.scheme, parts.hostname, parts.port or PORTS[parts.scheme])
    raise HubError(_("Only addresses that start with http:// or https:// and name a host can be fetched."))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if any(ip in network for network in WRAPPERS):
        ip = ipaddress.IPv4Address(ip.packed[-4:])
    own = {each.address for addresses in psutil.net_if_addrs().values() for each in addresses}
    return ip.is_global and not (ip.is_multicast or str(ip) in own or any(ip in each for each in UNLISTED))


class _PrivateAddress(Exception):
    """Not an OSError, which urllib3 would report as a failed connection."""


def _public_addresses(host: str, port: int) -> list[str]:
    addresses = [str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not all(map(is_public, addresses)):
        raise _PrivateAddress
    return addresses


def _is_listed(origin: Origin) -> bool:
    hosts = {origin.host, f"[{origin.host}]"}
    allowed = {each.casefold() for each in settings.ALLOWED_SOURCES}
    return bool(allowed & {*hosts, *(f"{host}:{origin.port}" for host in hosts)})


def checked_address(url: str) -> str | None:
    """For another library's client: the address that it must connect to, or None if the host is allowed."""
    origin = origin_of(url)
    with _explained(origin, url):
        return None if _is_listed(origin) else _public_addresses(origin.host, origin.port)[0]


class _Checked(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        addresses = _public_addresses(self.host, self.port)
        for address in addresses[:-1]:
            with contextlib.suppress(OSError):
                return socket.create_connection((address, self.port), SILENCE_SECONDS)
        return socket.create_connection((addresses[-1], self.port), SILENCE_SECONDS)


class _CheckedTLS(_Checked, HTTPSConnection):
    """The certificate is still checked against the host's name."""


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Checked


class _TLSPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _CheckedTLS


class Fetcher(contextlib.AbstractContextManager["Fetcher"]):
    """Its messages never hold a key, or an address's query, which may be one."""

    def __init__(
        self, typed: str = "", key: str = "", key_for: str = "", silence: float = SILENCE_SECONDS
    ) -> None:
        """`typed` is an address from the operator. The key goes only to `key_for`'s server."""
        self._silence = silence
        self._typed = origin_of(typed) if typed else None
        self._key, self._keyed = key, origin_of(key_for) if key else None
        # Adapters and not sessions: those would add cookies and .netrc, and read a redirect's whole body.
        self._open, self._guarded = HTTPAdapter(), HTTPAdapter()
        self._guarded.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TLSPool}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._open.close()
        self._guarded.close()

    def read(self, url: str, most_bytes: int, json: Any = None) -> tuple[bytes, str]:
        """The body, and the address that it came from in the end. JSON is posted."""
        with self._answer(_request(url, json=json)) as (response, final):
            return b"".join(_body(response, final, most_bytes, self._silence)), final

    def read_range(self, url: str, start: int, count: int) -> tuple[bytes, int | None]:
        """Some of a file, and its whole size. A server that knows no ranges gives its start, and None."""
        request = requests.Request("GET", url, {"Range": f"bytes={start}-{start + count - 1}"})
        with self._answer(request) as (response, final):
            total = response.headers.get("Content-Range", "").rpartition("/")[2]
            if response.status_code != requests.codes.partial_content or not total.isdecimal():
                return response.raw.read(count, decode_content=True), None
            return b"".join(_body(response, final, count, self._silence)), int(total)

    def download(
        self, url: str, target: Path, most_bytes: int, progress: Progress = silent, form: Any = None
    ) -> None:
        try:
            with self._answer(_request(url, form=form)) as (response, final), target.open("wb") as file:
                size = _stated_size(response)
                for chunk in _body(response, final, most_bytes, self._silence):
                    require_room(target.parent, len(chunk))
                    file.write(chunk)
                    progress(file.tell() / size if size else 0, f"Downloading: {file.tell() / 1e6:.0f} MB")
        except BaseException:
            target.unlink(missing_ok=True)
            raise

    @contextlib.contextmanager
    def _answer(self, request: requests.Request) -> Iterator[tuple[requests.Response, str]]:
        url = request.url
        good = (200, 204, 206) if "Range" in request.headers else (200, 204)
        for _hop in range(MOST_REDIRECTS + 1):
            origin, request.url = origin_of(url), url
            with _explained(origin, url), self._send_patiently(request, origin) as response:
                if response.is_redirect:
                    url = urljoin(url, response.headers["Location"])
                    continue
                if response.status_code in BUSY:
                    text = _("%(host)s is too busy, and answered %(status)s. Try again in a few minutes.")
                    raise Refused(
                        text % {"host": origin, "status": response.status_code}, response.status_code
                    )
                if response.status_code not in good:
                    text = _("%(host)s answered %(status)s for %(file)s. Check the address.")
                    raise Refused(
                        text % {**_named(url), "status": response.status_code}, response.status_code
                    )
                yield response, url
                return
        raise HubError(_("%(host)s redirects too often for %(file)s.") % _named(url))

    def _send_patiently(self, request: requests.Request, origin: Origin) -> requests.Response:
        for usual in WAITS:
            response = self._send(request, origin)
            asked = response.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else usual
            if response.status_code not in BUSY or wait > LONGEST_WAIT:
                return response
            response.close()
            time.sleep(wait)
        return self._send(request, origin)

    def _send(self, asked: requests.Request, origin: Origin) -> requests.Response:
        url, headers = asked.url, {"User-Agent": "Trainathon", "Accept-Encoding": "identity"}
        if self._keyed and _is_same_server(origin, self._keyed):
            headers["Authorization"] = f"Bearer {self._key}"
        request = asked.prepare()
        request.headers.update(headers)
        trust = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
        options: dict[str, Any] = {"stream": True, "timeout": self._silence, "verify": trust}
        if not self._is_allowed(origin):
            # Never by a proxy, which would resolve the name again.
            return self._guarded.send(request, **options)
        return self._open.send(request, proxies=requests.utils.get_environ_proxies(url), **options)

    def _is_allowed(self, origin: Origin) -> bool:
        return _is_listed(origin) or bool(self._typed and _is_same_server(origin, self._typed))


def _request(url: str, form: Any = None, json: Any = None) -> requests.Request:
    return requests.Request("GET" if form is None and json is None else "POST", url, data=form, json=json)


def _is_same_server(origin: Origin, named: Origin) -> bool:
    is_upgrade = named == ("http", origin.host, 80) and origin == ("https", named.host, 443)
    return origin == named or is_upgrade


def _named(url: str) -> dict[str, object]:
    return {"host": origin_of(url), "file": urlsplit(url).path.rstrip("/").rpartition("/")[2][:100] or "/"}


def _stated_size(response: requests.Response) -> int:
    return response.raw.length_remaining or 0


def _body(response: requests.Response, url: str, most_bytes: int, silence: float) -> Iterator[bytes]:
    too_large = _("%(file)s is larger than the limit of %(size)s MB.") % {
        **_named(url),
        "size": number(most_bytes / 1e6),
    }
    if _stated_size(response) > most_bytes:
        raise HubError(too_large)
    size, start = 0, time.monotonic()
    while chunk := response.raw.read1(CHUNK, decode_content=True):
        size += len(chunk)
        if size > most_bytes:
            raise HubError(too_large)
        if time.monotonic() - start > silence + size / SLOWEST_BYTES_A_SECOND:
            raise requests.ReadTimeout
        yield chunk


@contextlib.contextmanager
def _explained(origin: Origin, url: str) -> Iterator[None]:
    """The causes are dropped, since their text holds the whole address."""
    try:
        yield
    except _PrivateAddress:
        raise HubError(
            _(
                "%(host)s is on a private network, so the hub does not fetch from it. "
                "Whoever runs the hub can add it to TRAINATHON_ALLOWED_SOURCES."
            )
            % {"host": origin}
        ) from None
    except requests.exceptions.SSLError:
        raise HubError(_("The certificate of %(host)s cannot be trusted.") % {"host": origin}) from None
    except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError):
        text = _("%(host)s took too long to send %(file)s. Try again later.")
        raise Unreachable(text % _named(url)) from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, socket.gaierror, ValueError):
        text = _("%(file)s could not be fetched from %(host)s. Check the connection.")
        raise Unreachable(text % _named(url)) from None
