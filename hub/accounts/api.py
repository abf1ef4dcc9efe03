from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.models import User
from hub.accounts.people import change_role
from hub.accounts.recovery import reset_password
from hub.api import OrganisersOnly, refusal, user_of, validated
from hub.pages.access import link_to


class UserSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "role", "in_team"]


class RoleSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["role", "in_team"]


class ResetSerializer(serializers.Serializer):
    link = serializers.URLField(help_text="Signs them in once, within a day, to choose a new password.")


class Me(APIView):
    @extend_schema(responses=UserSerializer)
    def get(self, request: Request) -> Response:
        """Whose key this is."""
        return Response(UserSerializer(request.user).data)


class People(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(operation_id="people_list", responses=UserSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(UserSerializer(User.objects.order_by("username"), many=True).data)


class Person(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(
        request=RoleSerializer, responses={200: UserSerializer, 400: refusal("This is the last organiser.")}
    )
    def patch(self, request: Request, user_id: int) -> Response:
        person = get_object_or_404(User, pk=user_id)
        wanted = validated(RoleSerializer, request)
        role, in_team = wanted.get("role", person.role), wanted.get("in_team", person.in_team)
        change_role(person, role, in_team, user_of(request))
        return Response(UserSerializer(person).data)


class Reset(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=None, responses={200: ResetSerializer, 409: refusal("It is your own account.")})
    def post(self, request: Request, user_id: int) -> Response:
        """End their password, sessions, API keys and signing in with OpenStreetMap."""
        path = reset_password(get_object_or_404(User, pk=user_id), user_of(request))
        return Response({"link": link_to(request, path)}, headers={"Cache-Control": "no-store"})
