"""What radiant-mlhub's client asks for, beyond the STAC API."""

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from stac_export.documents.parts import Document
from stac_export.layout import archive_path
from stac_export.models import Collection, Item, Release
from stac_export.serving.archives import TYPES, catalog_archive, collection_archive, dataset_collections
from stac_export.serving.links import Links
from stac_export.serving.ranges import send_file
from stac_export.serving.reading import Reading

DOCUMENTS = {200: {"type": "array", "items": {"type": "object"}}}


def dataset(release: Release, links: Links) -> Document:
    return {
        "id": release.name,
        "title": release.title,
        "doi": None,
        "citation": release.summary["citation"],
        "registry": links.page(release),
        "tags": release.tags,
        "collections": [
            {"id": name, "types": [TYPES[kind]]}
            for name, kind in dataset_collections(release).values_list("name", "kind")
        ],
    }


def matches(release: Release, tags: list[str], phrases: list[str]) -> bool:
    text = " ".join([release.name, release.title, release.description, *release.tags]).casefold()
    has_tags = {tag.casefold() for tag in tags} <= {tag.casefold() for tag in release.tags}
    return has_tags and all(word in text for word in " ".join(phrases).casefold().split())


class Datasets(Reading):
    @extend_schema(
        operation_id="stac_datasets_list",
        parameters=[OpenApiParameter(name, str, many=True) for name in ("tags", "text")],
        responses=DOCUMENTS,
    )
    def get(self, request: Request) -> Response:
        """The releases that have every tag and word, newest first."""
        tags, text = request.query_params.getlist("tags"), request.query_params.getlist("text")
        return Response([dataset(each, self.links) for each in self.releases() if matches(each, tags, text)])


class Dataset(Reading):
    @extend_schema(responses=dict)
    def get(self, request: Request, release: str) -> Response:
        return Response(dataset(self.release(release), self.links))


class Catalog(Reading):
    @extend_schema(responses={(200, "application/gzip"): bytes})
    def get(self, request: Request, release: str) -> HttpResponseBase:
        """The dataset as a static catalog."""
        return send_file(request, catalog_archive(self.release(release), self.links))


class CatalogInfo(Reading):
    @extend_schema(responses=dict)
    def get(self, request: Request, release: str) -> Response:
        found = self.release(release)
        size = catalog_archive(found, self.links).stat().st_size
        return Response({"dataset": release, "stac_catalog_size": size, "estimated_dataset_size": found.size})


class Archive(Reading):
    @extend_schema(responses={303: None})
    def get(self, request: Request, collection: str) -> Response:
        """Leads to the collection and its files as a tar.gz. The client names its copy after that address."""
        location = self.links.file(self.collection(collection).release, archive_path(collection))
        return Response(status=303, headers={"Location": location})


class ArchiveInfo(Reading):
    @extend_schema(responses=dict)
    def get(self, request: Request, collection: str) -> Response:
        size = collection_archive(self.collection(collection)).stat().st_size
        return Response({"collection": collection, "size": size})


class ReadingModels(Reading):
    def models(self) -> QuerySet[Item]:
        return self.items().filter(collection__in=self.collections().filter(kind=Collection.Kind.MODEL))


class Models(ReadingModels):
    @extend_schema(operation_id="stac_models_list", responses=DOCUMENTS)
    def get(self, request: Request) -> Response:
        return Response([self.links.item(item) for item in self.models().order_by("-pk")])


class ModelDetail(ReadingModels):
    @extend_schema(responses=dict)
    def get(self, request: Request, item: str) -> Response:
        return Response(self.links.item(get_object_or_404(self.models(), name=item)))
