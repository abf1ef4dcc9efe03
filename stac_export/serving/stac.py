"""The STAC API: core, collections, features and item search, with sort and fields."""

import json
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

import pystac
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from orjson import Fragment, dumps
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from hub.api import validated
from stac_export.documents.parts import GEOJSON, Document
from stac_export.models import Collection
from stac_export.serving.authentication import KEY
from stac_export.serving.queries import (
    ItemsQuerySerializer,
    SearchSerializer,
    from_query_string,
    query_parameters,
)
from stac_export.serving.reading import GeoJSONRenderer, Reading
from stac_export.serving.search import search

OPENAPI = "application/vnd.oai.openapi+json;version=3.0"
SEARCHES = ("ogcapi-features", "item-search")
CONFORMANCE = [
    *(f"https://api.stacspec.org/v1.0.0/{name}" for name in ("core", "collections", *SEARCHES)),
    *(f"https://api.stacspec.org/v1.0.0/{name}#{each}" for name in SEARCHES for each in ("sort", "fields")),
    *(
        f"http://www.opengis.net/spec/ogcapi-features-1/1.0/conf/{name}"
        for name in ("core", "geojson", "oas30")
    ),
]


class Landing(Reading):
    @extend_schema(operation_id="stac_landing", responses=dict)
    def get(self, request: Request) -> Response:
        """The root catalog."""
        link = self.links.link
        children = self.collections().values_list("name", flat=True)
        return Response(
            {
                "type": "Catalog",
                "stac_version": pystac.get_stac_version(),
                "id": "trainathon",
                "title": "Trainathon",
                "description": "Imagery, labels and models that this hub has released.",
                "conformsTo": CONFORMANCE,
                "links": [
                    link("self"),
                    link("root"),
                    link("data", "collections"),
                    link("conformance", "conformance"),
                    link("service-desc", "api", OPENAPI),
                    *(link("search", "search", GEOJSON, method=method) for method in ("GET", "POST")),
                    *(link("child", f"collections/{name}") for name in children),
                ],
            }
        )


class Conformance(Reading):
    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        return Response({"conformsTo": CONFORMANCE})


class Description(SpectacularAPIView):
    authentication_classes = Reading.authentication_classes
    renderer_classes = [OpenApiJsonRenderer]

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        response = super().get(request, *args, **kwargs)
        response.content_type = OPENAPI
        return response


class Collections(Reading):
    @extend_schema(operation_id="stac_collections_list", responses=dict)
    def get(self, request: Request) -> Response:
        """Every collection, unpaged, as MLHub's client expects."""
        return Response(
            {
                "collections": [self.links.collection(each) for each in self.collections()],
                "links": [self.links.link("self", "collections"), self.links.link("root")],
            }
        )


class CollectionDetail(Reading):
    @extend_schema(responses=dict)
    def get(self, request: Request, collection: str) -> Response:
        return Response(self.links.collection(self.collection(collection)))


class ItemDetail(Reading):
    renderer_classes = [GeoJSONRenderer]

    @extend_schema(responses=dict)
    def get(self, request: Request, collection: str, item: str) -> Response:
        return Response(
            self.links.item(get_object_or_404(self.items(), collection__name=collection, name=item))
        )


class Paged(Reading):
    renderer_classes = [GeoJSONRenderer]

    def searchable(self) -> QuerySet[Collection]:
        """Without the long columns, which would take more time to read than the search."""
        return self.collections().defer("document", "release__submission_ids", "release__summary")

    def answer(self, within: Iterable[Collection], query: dict[str, Any], *more_links: Document) -> Response:
        selection = query.pop("fields", None)
        page = search(within, **query)
        # Each is written out at once, so that a page leaves the garbage collector no thousands of objects.
        features = map(self.links.item, page.items)
        features = map(selection.apply, features) if selection else features
        links = [self._here("self", {KEY: None}), self.links.link("root"), *more_links]
        # The next link alone keeps the key. Without it, private items would silently drop out.
        if page.token and self.request.method == "POST":
            body = Fragment(json.dumps(dict(self.request.data, token=page.token)))
            links.append(self._here("next", {}) | {"method": "POST", "body": body})
        elif page.token:
            links.append(self._here("next", {"token": page.token}))
        return Response(
            {
                "type": "FeatureCollection",
                "features": [Fragment(dumps(each)) for each in features],
                "numberMatched": page.matched,
                "numberReturned": len(page.items),
                "links": links,
            }
        )

    def _here(self, rel: str, changes: dict[str, str | None]) -> Document:
        parameters = {**self.request.query_params.dict(), **changes}
        query = urlencode({name: value for name, value in parameters.items() if value is not None})
        href = self.request.build_absolute_uri(self.request.path) + (query and f"?{query}")
        return {"rel": rel, "href": href, "type": GEOJSON}


class Items(Paged):
    @extend_schema(
        operation_id="stac_items_list", parameters=query_parameters(ItemsQuerySerializer), responses=dict
    )
    def get(self, request: Request, collection: str) -> Response:
        query = from_query_string(ItemsQuerySerializer, request.query_params)
        link = self.links.link("collection", f"collections/{collection}")
        return self.answer([get_object_or_404(self.searchable(), name=collection)], query, link)


class Search(Paged):
    parser_classes = [JSONParser]

    @extend_schema(parameters=query_parameters(SearchSerializer), responses=dict)
    def get(self, request: Request) -> Response:
        """Lists are separated by commas."""
        return self._search(from_query_string(SearchSerializer, request.query_params))

    @extend_schema(request=SearchSerializer, responses=dict)
    def post(self, request: Request) -> Response:
        # STAC clients send fields of extensions that the hub lacks, such as query. GET ignores them too.
        return self._search(validated(SearchSerializer, request, ignore_unknown=True))

    def _search(self, query: dict[str, Any]) -> Response:
        return self.answer(self.searchable(), query)
