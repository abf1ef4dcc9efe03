"""The tus 1.0.0 protocol, with its creation, expiration and termination extensions."""

import base64
import io
from typing import Any

from django.http import Http404
from django.urls import reverse
from django.utils.http import http_date
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal
from hub.errors import HubError
from hub.uploads import store

VERSION = "1.0.0"
BYTES = "application/offset+octet-stream"


class OtherVersion(HubError):
    status = 412
    code = "other_version"


def _header(name: str, kind: type, description: str) -> OpenApiParameter:
    return OpenApiParameter(name, kind, OpenApiParameter.HEADER, required=True, description=description)


@extend_schema(parameters=[_header("Tus-Resumable", str, VERSION)])
class TusView(APIView):
    permission_classes = [OrganisersOnly]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.headers |= {"Tus-Resumable": VERSION, "Tus-Version": VERSION, "Cache-Control": "no-store"}
        if request.method != "OPTIONS" and request.headers.get("Tus-Resumable") != VERSION:
            raise OtherVersion(_("Use a tus client, which sends the header Tus-Resumable: 1.0.0."))

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        headers = {"Tus-Extension": "creation,expiration,termination", "Tus-Max-Size": str(store.MOST_BYTES)}
        return Response(status=204, headers=headers)


class Uploads(TusView):
    @extend_schema(
        request=None,
        parameters=[
            _header("Upload-Length", int, "The file's size in bytes."),
            _header("Upload-Metadata", str, "`filename`, a space, and the file's name in Base64."),
        ],
        responses={201: None, 413: refusal("Too large.")},
    )
    def post(self, request: Request) -> Response:
        """Begin a resumable upload. Once it is whole, give its `Location` in place of a file."""
        upload = store.begin(_file_name(request), _count(request, "Upload-Length"))
        location = reverse("api-upload", args=[upload.key])
        return Response(status=201, headers={"Location": location, **_state(upload)})


class OneUpload(TusView):
    def head(self, request: Request, key: str) -> Response:
        return Response(headers=_state(_found(key)))

    @extend_schema(
        request={BYTES: bytes},
        parameters=[_header("Upload-Offset", int, "How much has arrived, as HEAD says.")],
        responses={204: None, 409: refusal("Another offset.")},
    )
    def patch(self, request: Request, key: str) -> Response:
        """Add bytes to an upload."""
        if request.content_type != BYTES:
            raise UnsupportedMediaType(request.content_type)
        upload, offset = _found(key), _count(request, "Upload-Offset")
        body = request.stream or io.BytesIO()
        reached = store.append(upload, offset, body, _count(request, "Content-Length"))
        return Response(status=204, headers=_state(_found(key)) | {"Upload-Offset": str(reached)})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Give an upload up."""
        store.discard(_found(key).key)
        return Response(status=204)


def _found(key: str) -> store.Upload:
    if upload := store.find(key):
        return upload
    raise Http404


def _state(upload: store.Upload) -> dict[str, str]:
    return {
        "Upload-Offset": str(upload.offset),
        "Upload-Length": str(upload.size),
        "Upload-Metadata": f"filename {base64.b64encode(upload.name.encode()).decode()}",
        "Upload-Expires": http_date(upload.expires.timestamp() if upload.expires else None),
    }


def _count(request: Request, header: str) -> int:
    text = request.headers.get(header, "")
    if not (text.isascii() and text.isdigit() and len(text) < 20):
        raise HubError(_("The header %(name)s must be a number of bytes.") % {"name": header})
    return int(text)


def _file_name(request: Request) -> str:
    pairs = (each.strip().partition(" ") for each in request.headers.get("Upload-Metadata", "").split(","))
    encoded = next((value for key, _space, value in pairs if key == "filename"), "")
    try:
        return base64.b64decode(encoded, validate=True).decode()
    except ValueError:
        raise HubError(_("The filename in Upload-Metadata must be UTF-8 in Base64.")) from None
