"""A release's files, for whoever may read the release or holds a signed link."""

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from hub.storage.files import stored_path
from stac_export import layout
from stac_export.access import is_signed
from stac_export.models import Collection, Release
from stac_export.serving.archives import collection_archive, release_archive
from stac_export.serving.links import SIGNATURE
from stac_export.serving.ranges import send_file
from stac_export.serving.reading import Reading


class File(Reading):
    @extend_schema(exclude=True)
    def get(self, request: Request, collection: str, name: str) -> HttpResponseBase:
        path = f"{collection}/{name}"
        found = get_object_or_404(
            Collection.objects.select_related("release"),
            name=collection,
            release__in=Release.objects.served(),
        )
        release, signature = found.release, request.query_params.get(SIGNATURE, "")
        if not self.releases().filter(pk=release.pk).exists() and not is_signed(release, path, signature):
            raise Http404
        if path == layout.archive_path(collection):
            return send_file(request, collection_archive(found))
        if path == layout.archive_path(release.main_collection, release.name):
            return send_file(request, release_archive(release))
        file = stored_path(f"{release.folder}/{path}")
        if not file.is_file():
            raise Http404
        return send_file(request, file)
