from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from hub.attachments.models import Photo
from hub.files import stored_path
from hub.projects.lifecycle import project_for


class PhotoFile(APIView):
    @extend_schema(responses={(200, "image/jpeg"): bytes})
    def get(self, request: Request, slug: str, photo_id: int) -> FileResponse:
        """A ground photo of a footprint."""
        photos = Photo.objects.filter(attachment__project=project_for(request, slug))
        photo = get_object_or_404(photos.exclude(footprints=None), pk=photo_id)
        headers = {"Cache-Control": "private, max-age=604800, immutable"}
        return FileResponse(stored_path(photo.file).open("rb"), content_type="image/jpeg", headers=headers)
