"""What every view under /stac/ shares: anyone may ask, and sees only what is open to them."""

from functools import cached_property
from typing import Any, NoReturn

import orjson
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.errors import HubError
from stac_export.documents.parts import GEOJSON
from stac_export.models import Collection, Item, Release
from stac_export.serving.authentication import QueryKeyAuthentication, ReadingSession
from stac_export.serving.links import Links


class Withdrawn(HubError):
    status = 410
    code = "withdrawn"


class GeoJSONRenderer(JSONRenderer):
    media_type = GEOJSON

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        try:
            return orjson.dumps(data)
        except orjson.JSONEncodeError:  # a refusal can quote anything, and has numbers for keys
            return super().render(data, *args, **kwargs)


class Reading(APIView):
    """What is private is not found, exactly as if it did not exist."""

    authentication_classes = [QueryKeyAuthentication, ReadingSession]
    permission_classes = [AllowAny]

    @cached_property
    def links(self) -> Links:
        return Links(self.request)

    def releases(self) -> QuerySet[Release]:
        return Release.objects.visible_to(self.request.user)

    def collections(self) -> QuerySet[Collection]:
        return Collection.objects.filter(release__in=self.releases()).select_related("release")

    def items(self) -> QuerySet[Item]:
        visible = Item.objects.filter(collection__release__in=self.releases())
        return visible.select_related("collection__release")

    def release(self, name: str) -> Release:
        return self.releases().filter(name=name).first() or self._missing(name=name)

    def collection(self, name: str) -> Collection:
        return self.collections().filter(name=name).first() or self._missing(collections__name=name)

    def _missing(self, **lookup: str) -> NoReturn:
        """Its readers are told that a release was withdrawn. MLHub's client would retry a 404 for minutes."""
        release = get_object_or_404(
            Release.objects.known_to(self.request.user).exclude(withdrawal=None), **lookup
        )
        said = _("%(release)s was withdrawn.") % {"release": release}
        raise Withdrawn(f"{said} {release.withdrawal.reason}".strip())

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        # One address gives different people different answers, so no proxy may keep one.
        response["Cache-Control"] = "private"
        # The address can hold a key.
        response["Referrer-Policy"] = "no-referrer"
        return super().finalize_response(request, response, *args, **kwargs)


class Nowhere(Reading):
    """Any other address, so that clients get an error in the form that they read."""

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        raise Http404
