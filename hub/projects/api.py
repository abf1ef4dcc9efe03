from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganiserWrites, refusal, user_of, validated
from hub.imagery.tiles import map_config
from hub.projects.lifecycle import change_project, discard_project, project_for, setting_up
from hub.projects.models import Project
from hub.recipes.api import RecipeNameField

SETTINGS = ["name", "description", "instructions", "policy", "votes", "is_open", "is_sensitive"]


class ProjectSerializer(serializers.ModelSerializer):
    recipe = serializers.SerializerMethodField()
    imagery = serializers.SerializerMethodField()

    class Meta:
        model = Project
        fields = ["slug", *SETTINGS, "recipe", "imagery", "area_km2", "group_column", "created_at"]

    def get_recipe(self, project: Project) -> dict[str, Any]:
        return project.recipe.model_dump()

    def get_imagery(self, project: Project) -> dict[str, Any] | None:
        return map_config(project)


class NewProjectSerializer(serializers.ModelSerializer):
    recipe = RecipeNameField(help_text="A name from /api/recipes/.")

    class Meta:
        model = Project
        fields = ["slug", *SETTINGS, "recipe"]
        extra_kwargs = {"slug": {"required": False}}


class ProjectSettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = SETTINGS
        extra_kwargs = {"name": {"required": False}}


class Projects(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(operation_id="projects_list", responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        projects = Project.objects.visible_to(user_of(request)).defer("area")
        return Response(ProjectSerializer(projects, many=True).data)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Start a project. Post its imagery next and then its area, or else its table."""
        with setting_up(user_of(request), **validated(NewProjectSerializer, request)) as project:
            return Response(ProjectSerializer(project).data, 201)


class ProjectDetail(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(project_for(request, slug)).data)

    @extend_schema(request=ProjectSettingsSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        project = project_for(request, slug)
        change_project(project, user_of(request), **validated(ProjectSettingsSerializer, request))
        return Response(ProjectSerializer(project).data)

    @extend_schema(responses={204: None, 409: refusal("It holds work.")})
    def delete(self, request: Request, slug: str) -> Response:
        """Discard a project that nobody has worked on."""
        discard_project(project_for(request, slug))
        return Response(status=204)
