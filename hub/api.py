"""What the API's views share: one form of error, and reading a request."""

import contextlib
import functools
import io
from typing import Any, cast

import orjson
from django.conf import settings
from django.http import Http404
from django.utils.functional import SimpleLazyObject
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse
from rest_framework import exceptions, serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from hub.accounts.models import Role, User
from hub.errors import HubError
from hub.validation import require_storable


class ErrorSerializer(serializers.Serializer):
    detail = serializers.CharField(help_text="One sentence for the user.")
    code = serializers.CharField()


def refusal(description: str) -> OpenApiResponse:
    return OpenApiResponse(ErrorSerializer, description)


class FirstRenderer(DefaultContentNegotiation):
    """Each endpoint has one format, whatever the client says that it accepts."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Renderer(JSONRenderer):
    """orjson is ten times as fast over coordinates. Whatever it refuses is left to the standard library."""

    OPTIONS = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        with contextlib.suppress(orjson.JSONEncodeError):
            return b"" if data is None else orjson.dumps(data, self.encoder_class().default, self.OPTIONS)
        return super().render(data, *args, **kwargs)


class Parser(JSONParser):
    def parse(self, stream: Any, *args: Any, **kwargs: Any) -> Any:
        body = stream.read()
        with contextlib.suppress(orjson.JSONDecodeError):
            return orjson.loads(body)
        return super().parse(io.BytesIO(body), *args, **kwargs)


class Kept(serializers.Serializer):
    """A serializer that is made once for all requests. Making its fields takes longer than using them."""

    @classmethod
    def kept(cls) -> "Kept":
        return _kept(cls, get_language())


@functools.cache
def _kept(serializer: type[Kept], language: str) -> Kept:
    # Validators hold on to their messages, in the language that they were first wanted in.
    return serializer()


class OrganisersOnly(IsAuthenticated):
    methods_for_all: tuple[str, ...] = ()

    def has_permission(self, request: Request, view: Any) -> bool:
        signed_in = super().has_permission(request, view)
        if signed_in and request.method not in self.methods_for_all:
            user_of(request).require(Role.ORGANISER)
        return signed_in


class OrganiserWrites(OrganisersOnly):
    methods_for_all = tuple(SAFE_METHODS)


def user_of(request: Any) -> User:
    """The user of a request that has passed the sign-in check."""
    user = request.user
    # Django's lazy wrapper makes each look at them several times as slow.
    return cast(User, user._wrapped if type(user) is SimpleLazyObject and user.is_authenticated else user)


def validated(
    serializer: type[serializers.Serializer], request: Request, *, ignore_unknown: bool = False
) -> dict[str, Any]:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if "multipart" not in request.content_type and int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        raise HubError(_("The request is larger than %(size)s MB.") % {"size": limit // 1_000_000})
    require_storable(request.data)
    if issubclass(serializer, Kept) and isinstance(request.data, dict):
        parsed: serializers.Serializer = serializer.kept()
        data = parsed.run_validation(request.data)
    else:
        parsed = serializer(data=request.data)
        parsed.is_valid(raise_exception=True)
        data = parsed.validated_data
    # A misspelt name would otherwise be passed over, and the request would seem to have worked.
    unknown = sorted(set(request.data) - set(parsed.fields) - {"csrfmiddlewaretoken"})
    if unknown and not ignore_unknown:
        raise HubError(
            _("There is no field %(name)s. There are: %(known)s.")
            % {"name": unknown[0], "known": ", ".join(parsed.fields)}
        )
    return data


def error_response(error: Exception, context: Any) -> Response | None:
    """Every refusal is `{detail, code}`, with any further details beside them."""
    from rest_framework.views import exception_handler

    if isinstance(error, RecursionError):
        error = HubError(_("The request is nested too deeply."))
    if isinstance(error, HubError):
        return Response({"detail": str(error), "code": error.code, **error.details}, error.status)
    response = exception_handler(exceptions.NotFound() if isinstance(error, Http404) else error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        response.data = {"detail": _first_problem(error.detail), "code": "invalid", "fields": error.detail}
    else:
        response.data["code"] = response.data["detail"].code
    return response


def _first_problem(detail: Any, path: str = "") -> str:
    if not isinstance(detail, dict | list):
        return f"{path.lstrip('.')}: {detail}" if path else str(detail)
    pairs = detail.items() if isinstance(detail, dict) else enumerate(detail)
    key, inner = next((key, inner) for key, inner in pairs if inner)
    unnamed = key == "non_field_errors" or (isinstance(detail, list) and isinstance(inner, str))
    return _first_problem(inner, path if unnamed else f"{path}.{key}")
