from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.audit.reading import entries
from hub.accounts.models import Act, AuditEntry
from hub.api import OrganisersOnly

LISTED = 200


class AuditEntrySerializer(serializers.ModelSerializer):
    actor = serializers.CharField(allow_null=True, help_text="Null for no person, or a deleted account.")
    person = serializers.CharField(allow_null=True, help_text="Whom it was done to, in the same way.")
    details = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = AuditEntry
        fields = ["id", "made_at", "agent", "actor", "act", "person", "subject", "details"]


class AuditFilterSerializer(serializers.Serializer):
    act = serializers.ChoiceField(Act.choices, required=False)
    name = serializers.CharField(required=False, help_text="Part of a person's, project's or release's name.")
    before = serializers.IntegerField(required=False, help_text="The last id of the page before.")


class AuditLog(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(parameters=[AuditFilterSerializer], responses=AuditEntrySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The newest 200 entries that match."""
        wanted = AuditFilterSerializer(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        before = wanted.validated_data.pop("before", None)
        found = entries(**wanted.validated_data)
        found = found if before is None else found.filter(pk__lt=before)
        return Response(AuditEntrySerializer(found[:LISTED], many=True).data)
