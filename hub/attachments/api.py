from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, validated
from hub.attachments.attaching import remove
from hub.attachments.jobs import queue_attachment
from hub.attachments.models import Attachment, Kind, Photo
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from hub.storage.files import stored_path
from hub.uploads.serializers import UploadField


class AttachmentSerializer(serializers.ModelSerializer):
    columns = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Attachment
        fields = ["name", "kind", "licence", "credit", "columns", "matched", "report"]


def _text(longest: int, help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=longest, help_text=help_text)


class AttachmentUploadSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices)
    file = UploadField(help_text="Photos come in a zip.")
    name = _text(60, "By default the file's, or storm or elevation.")
    storm = _text(60, "A track's storm: its name, its name and year, or its id.")
    key = _text(200, "A table's COLUMN or COLUMN=ATTRIBUTE, or the footprints' column that names photos.")
    licence = _text(100, "SPDX.")
    credit = _text(300, "It goes with released models.")


class Attachments(APIView):
    permission_classes = [OrganisersOnly]
    parser_classes = [MultiPartParser]

    @extend_schema(responses=AttachmentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(AttachmentSerializer(project_for(request, slug).attachments.all(), many=True).data)

    @extend_schema(request=AttachmentUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Give the footprints columns or photos. It replaces any attachment of the same name."""
        upload = validated(AttachmentUploadSerializer, request)
        return accepted(queue_attachment(project_for(request, slug), **upload))


class AttachmentDetail(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, name: str) -> Response:
        """Remove an attachment, with its columns or photos."""
        remove(project_for(request, slug), name)
        return Response(status=204)


class PhotoFile(APIView):
    @extend_schema(responses={(200, "image/jpeg"): bytes})
    def get(self, request: Request, slug: str, photo_id: int) -> FileResponse:
        """A ground photo of a footprint."""
        photos = Photo.objects.filter(attachment__project=project_for(request, slug))
        photo = get_object_or_404(photos.exclude(footprints=None), pk=photo_id)
        headers = {"Cache-Control": "private, max-age=604800, immutable"}
        return FileResponse(stored_path(photo.file).open("rb"), content_type="image/jpeg", headers=headers)
