from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganiserWrites, refusal, user_of, validated
from hub.projects.lifecycle import project_for
from labeling.api.leases import own_lease, state_after
from labeling.bridges.links import root_url
from labeling.bridges.models import Offer
from labeling.bridges.osm import josm, offers
from labeling.bridges.osm.files import osm_download
from labeling.bridges.osm.lacking import lacking
from labeling.bridges.osm.writing import osm_xml


class OpeningSerializer(serializers.Serializer):
    file = serializers.CharField(help_text="The task as an .osm file. It needs no key.")
    tiles = serializers.CharField(help_text="The imagery around the task. It needs no key.")
    remote_control = serializers.ListField(child=serializers.CharField(), help_text="To GET, in order.")


class EditedFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="The .osm file, as JOSM saved it.")


class HandedInSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())


class FeedSerializer(serializers.Serializer):
    osm = serializers.CharField(help_text="For MapWithAI, which fills in `{bbox}`.")
    geojson = serializers.CharField()
    map_with_ai = serializers.CharField(help_text="Adds the feed to JOSM by remote control.")
    rapid = serializers.CharField()


class OfferSerializer(serializers.Serializer):
    permission = serializers.CharField(
        default="", allow_blank=True, help_text="Where the imagery's owner permits tracing for OpenStreetMap."
    )
    feed = FeedSerializer(read_only=True, allow_null=True, help_text="Null unless the project is open.")


class OpenInJosm(APIView):
    @extend_schema(request=None, responses={200: OpeningSerializer, 409: refusal("lease_lost")})
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Keep the task for two hours, and get links that JOSM can fetch."""
        handout = josm.hand_out(own_lease(request, lease_id))
        return Response(OpeningSerializer(josm.opening(handout, root_url(request))).data)


class SubmitFile(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=EditedFileSerializer, responses={200: HandedInSerializer, 409: refusal("already_submitted")}
    )
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Submit the edited .osm file. Sending the same one again is safe."""
        submission, notes = josm.hand_in(
            own_lease(request, lease_id), **validated(EditedFileSerializer, request)
        )
        return Response({"id": submission.pk, "state": state_after(submission), "notes": notes})


class ProjectOffer(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses={200: OfferSerializer, 409: refusal("The labels are not offered.")})
    def get(self, request: Request, slug: str) -> Response:
        return self.described(offers.offer_of(project_for(request, slug)))

    @extend_schema(request=OfferSerializer, responses=OfferSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Let mappers take the labels that OpenStreetMap lacks. Nothing is uploaded."""
        return self.described(
            offers.make_offer(
                project_for(request, slug), by=user_of(request), **validated(OfferSerializer, request)
            )
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        offers.withdraw_offer(project_for(request, slug), user_of(request))
        return Response(status=204)

    def described(self, offer: Offer) -> Response:
        feed = offers.feed_of(offer, root_url(self.request))
        return Response(OfferSerializer({"permission": offer.permission, "feed": feed}).data)


class Lacking(APIView):
    @extend_schema(responses={(200, "application/xml"): bytes, 409: refusal("The labels are not offered.")})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The accepted labels that OpenStreetMap lacks, in its frame."""
        return osm_download(osm_xml(lacking(project_for(request, slug))), f"{slug}.osm")
