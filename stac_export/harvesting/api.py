from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import find_project
from hub.recipes.api import RecipeNameField
from stac_export.harvesting import jobs, sources
from stac_export.harvesting.models import Dataset, Source

STARTED = {202: JobSerializer, 409: refusal("The dataset does not have it, or has been withdrawn.")}


class ListedDatasetSerializer(serializers.ModelSerializer):
    source = serializers.CharField(source="source.name")  # type: ignore[assignment]
    state = serializers.CharField(help_text="listed, withdrawn, or gone: no longer listed.")
    kinds = serializers.SerializerMethodField()

    class Meta:
        model = Dataset
        fields = [
            *("id", "source", "name", "title", "description", "licences", "imagery_licences", "credits"),
            *("origin", "shape", "kinds", "flags", "state"),
        ]

    def get_kinds(self, dataset: Dataset) -> list[str]:
        return sorted(dataset.collections)


class SourceSerializer(serializers.ModelSerializer):
    address = serializers.CharField()
    has_key = serializers.SerializerMethodField()
    datasets = ListedDatasetSerializer(many=True)

    class Meta:
        model = Source
        fields = ["name", "address", "has_key", "is_public", "problem", "refreshed_at", "datasets"]

    def get_has_key(self, source: Source) -> bool:
        return bool(source.encrypted_key)


class NewSourceSerializer(serializers.Serializer):
    location = serializers.CharField(max_length=2000, help_text="A hub's /stac/, or a catalog.json.")
    name = serializers.CharField(default="", allow_blank=True)
    key = serializers.CharField(default="", allow_blank=True, help_text="It is never shown again.")


class AsClassSerializer(serializers.Serializer):
    as_class = serializers.CharField(
        default="", allow_blank=True, max_length=100, help_text="Take every label as this class."
    )


class AsLabelsSerializer(AsClassSerializer):
    project = serializers.SlugField()
    train_on_test = serializers.BooleanField(
        default=False, help_text="Take the source's test labels even outside this project's test split."
    )


class AsProjectSerializer(AsClassSerializer):
    slug = serializers.CharField()
    recipe = RecipeNameField(required=False, help_text="If the dataset has none.")


class AsModelSerializer(serializers.Serializer):
    name = serializers.CharField()


class ForOrganisers(APIView):
    permission_classes = [OrganisersOnly]


class Sources(ForOrganisers):
    @extend_schema(operation_id="sources_list", responses=SourceSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(SourceSerializer(Source.objects.prefetch_related("datasets"), many=True).data)

    @extend_schema(request=NewSourceSerializer, responses={201: SourceSerializer})
    def post(self, request: Request) -> Response:
        """List another hub's or a static catalog's datasets."""
        return Response(
            SourceSerializer(sources.add_source(**validated(NewSourceSerializer, request))).data, 201
        )


class SourceDetail(ForOrganisers):
    @extend_schema(responses=SourceSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(SourceSerializer(get_object_or_404(Source, name=name)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """What was imported from it stays, with its credit."""
        sources.remove_source(get_object_or_404(Source, name=name))
        return Response(status=204)


class Refresh(ForOrganisers):
    @extend_schema(request=None, responses=SourceSerializer)
    def post(self, request: Request, name: str) -> Response:
        source = get_object_or_404(Source, name=name)
        sources.refresh_source(source)
        return Response(SourceSerializer(source).data)


class Datasets(APIView):
    @extend_schema(responses=ListedDatasetSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Other hubs' and catalogs' datasets. Only organisers see those that are not public."""
        return Response(ListedDatasetSerializer(Dataset.objects.visible_to(request.user), many=True).data)


class AsLabels(ForOrganisers):
    @extend_schema(request=AsLabelsSerializer, responses=STARTED)
    def post(self, request: Request, dataset_id: int) -> Response:
        """Import its labels into a project."""
        dataset, given = _asked(AsLabelsSerializer, request, dataset_id)
        return accepted(jobs.queue_labels(dataset, find_project(given.pop("project")), **given))


class AsProject(ForOrganisers):
    @extend_schema(request=AsProjectSerializer, responses=STARTED)
    def post(self, request: Request, dataset_id: int) -> Response:
        """Make a project from its chips, recipe, labels and splits."""
        dataset, given = _asked(AsProjectSerializer, request, dataset_id)
        return accepted(jobs.queue_project(dataset, **given))


class AsModel(ForOrganisers):
    @extend_schema(request=AsModelSerializer, responses=STARTED)
    def post(self, request: Request, dataset_id: int) -> Response:
        """Import its model, for any project to start from."""
        dataset, given = _asked(AsModelSerializer, request, dataset_id)
        return accepted(jobs.queue_model(dataset, **given))


def _asked(
    serializer: type[serializers.Serializer], request: Request, key: int
) -> tuple[Dataset, dict[str, Any]]:
    return get_object_or_404(Dataset, pk=key), validated(serializer, request)
