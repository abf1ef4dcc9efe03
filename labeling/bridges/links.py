"""Signed links, for programs that have none of the hub's cookies. Each opens one thing about one handout."""

from datetime import timedelta

from django.core import signing
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from labeling.bridges.models import Handout

# Other sites' pages read these replies. The link is the key, so no cookie is involved.
FOR_ANY_SITE = {"Access-Control-Allow-Origin": "*"}


def _signer(use: str) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"{__name__} {use}", sep=".")


def token_for(handout: Handout, use: str) -> str:
    return _signer(use).sign(handout.pk.hex)


def handout_in(token: str, use: str, lasting: timedelta | None = None) -> Handout:
    try:
        key = _signer(use).unsign(token, lasting)
    except signing.BadSignature:
        raise Http404 from None
    return get_object_or_404(Handout.objects.select_related("task__project", "lease"), pk=key)


def root_url(request: HttpRequest) -> str:
    """The hub's address as this person reaches it, with no slash at its end."""
    return f"{request.scheme}://{request.get_host()}"
