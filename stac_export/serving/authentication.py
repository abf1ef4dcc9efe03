"""Who is reading: a key in the header or the query, or the browser's session."""

from django.utils.translation import gettext as _
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from hub.accounts.authentication import KeyAuthentication

KEY = "key"


class QueryKeyAuthentication(KeyAuthentication):
    """MLHub's client can only send its key as `?key=`."""

    def key_of(self, request: Request) -> str | None:
        keys = {*request.query_params.getlist(KEY), super().key_of(request)} - {None}
        if len(keys) > 1:
            raise AuthenticationFailed(_("The request has two different API keys. Send one."))
        return next(iter(keys), None)


class ReadingSession(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        """A search is posted, but changes nothing."""


class QueryKeyScheme(OpenApiAuthenticationExtension):
    target_class = QueryKeyAuthentication
    name = "queryKey"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "apiKey", "in": "query", "name": KEY, "description": "Or as a bearer token."}


class ReadingSessionScheme(SessionScheme):
    target_class = f"{__name__}.ReadingSession"
    name = "readingSession"
