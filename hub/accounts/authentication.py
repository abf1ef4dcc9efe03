"""API keys."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from hub.accounts.models import User, digest
from hub.prepared import prepared


@prepared
def _holders(key_digest: str) -> QuerySet[User]:
    return User.objects.filter(keys__digest=key_digest)


class KeyAuthentication(BaseAuthentication):
    """`Authorization: Bearer KEY`. A wrong key is refused even where none is needed."""

    def key_of(self, request: Request) -> str | None:
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        return key.strip() if scheme.lower() == "bearer" else None

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        key = self.key_of(request)
        if key is None:
            return None
        user = _holders.first(digest(key))
        if user is None:
            raise AuthenticationFailed(_("This API key is wrong or has been revoked."))
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
