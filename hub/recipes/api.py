from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.errors import HubError
from hub.recipes import library
from hub.recipes.library import source_or_404
from hub.recipes.recipe import parse_recipe


class RecipeNameField(serializers.CharField):
    """The name of a recipe on offer, and never a path."""

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        try:
            library.offered_source(name)
        except HubError as error:
            raise serializers.ValidationError(str(error)) from error
        return name


class RecipeSourceSerializer(serializers.Serializer):
    source = serializers.CharField(trim_whitespace=False, help_text="TOML.")  # type: ignore[assignment]


class RecipeSerializer(RecipeSourceSerializer):
    name = serializers.CharField()
    title = serializers.CharField()
    is_saved = serializers.BooleanField(help_text="An organiser made it, and may change it.")


def _described(name: str, source: str) -> dict[str, Any]:
    return {
        "name": name,
        "title": parse_recipe(source).title,
        "is_saved": library.is_saved(name),
        "source": source,
    }


class Recipes(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(operation_id="recipes_list", responses=RecipeSerializer(many=True))
    def get(self, request: Request) -> Response:
        """What a new project may name as its `recipe`."""
        return Response([_described(*each) for each in library.sources().items()])


class RecipeDetail(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=RecipeSerializer)
    def get(self, request: Request, name: str) -> Response:
        return Response(_described(name, source_or_404(name)))

    @extend_schema(
        request=RecipeSourceSerializer, responses={200: RecipeSerializer, 409: refusal("It is shipped.")}
    )
    def put(self, request: Request, name: str) -> Response:
        """Save a recipe, or replace a saved one. Projects that were made from it do not change."""
        source = validated(RecipeSourceSerializer, request)["source"]
        library.save_recipe(name, source, replace=True)
        return Response(_described(name, source))

    @extend_schema(responses={204: None, 409: refusal("It is shipped.")})
    def delete(self, request: Request, name: str) -> Response:
        source_or_404(name)
        library.delete_recipe(name)
        return Response(status=204)
