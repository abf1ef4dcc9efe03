"""Label Studio's SDK. It is an optional extra and slow to load, so it is imported only here, when needed."""

import contextlib
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from hub.encryption import decrypt
from hub.errors import HubError
from hub.fetching import checked_address
from labeling.bridges.models import Studio

TIMEOUT_SECONDS = 120


class StudioRefused(HubError):
    code = "label_studio_refused"


class NotThere(StudioRefused):
    pass


@contextlib.contextmanager
def talking_to(studio: Studio) -> Iterator[Any]:
    """Yield a client. Errors never quote the server or the SDK, whose messages can hold the key."""
    try:
        import httpx
        from label_studio_sdk import LabelStudio
        from label_studio_sdk.core.api_error import ApiError
        from label_studio_sdk.core.parse_error import ParsingError
    except ImportError:
        raise HubError(
            _("This needs the optional extra label-studio. Install it with: %(command)s")
            % {"command": "pip install -e '.[label-studio]'"}
        ) from None
    lost = _("The hub's secret key has changed, so Label Studio's access token is lost. Connect again.")
    url, token = studio.url, decrypt(studio.encrypted_token, lost)
    address = None if studio.is_operators else checked_address(url)

    class Pinned(httpx.HTTPTransport):
        def handle_request(self, request: httpx.Request) -> httpx.Response:
            request.extensions["sni_hostname"] = request.url.host
            request.url = request.url.copy_with(host=address)
            return super().handle_request(request)

    timeout, transport = httpx.Timeout(TIMEOUT_SECONDS, connect=10), Pinned() if address else None
    try:
        # A redirect would carry the key elsewhere, and a retry could import the same tasks twice.
        with httpx.Client(timeout=timeout, follow_redirects=False, transport=transport) as http:
            yield LabelStudio(base_url=url, api_key=token, httpx_client=http, max_retries=0)
    except ApiError as error:
        raise _refusal(url, error.status_code) from None
    except (ParsingError, ValueError):
        raise HubError(_("%(url)s does not answer as Label Studio does.") % {"url": url}) from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise HubError(
            _("Label Studio did not answer at %(url)s. Check the address, and that it is running.")
            % {"url": url}
        ) from None


def _refusal(url: str, status: int | None) -> StudioRefused:
    if status in (401, 403):
        return StudioRefused(_("Label Studio refused the access token. Connect with a new one."))
    if status == 404:
        return NotThere(
            _("There is no such Label Studio project at %(url)s. Check the address, and connect again.")
            % {"url": url}
        )
    return StudioRefused(
        _("%(url)s answered with status %(status)s. Check that it is Label Studio, and see its log.")
        % {"url": url, "status": status}
    )
