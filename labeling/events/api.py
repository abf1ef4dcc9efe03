from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, validated
from hub.projects.models import Project
from labeling.events.announcements import announce
from labeling.events.models import Announcement, Event
from labeling.events.organising import renew_code, save_event
from labeling.events.standings import standings_of

SETTINGS = ["name", "starts_at", "ends_at", "projects", "goal", "goal_unit"]


def _projects(required: bool = True) -> serializers.Field:
    return serializers.SlugRelatedField(
        slug_field="slug", queryset=Project.objects.defer("area"), many=True, required=required
    )


class NewEventSerializer(serializers.ModelSerializer):
    projects = _projects()

    class Meta:
        model = Event
        fields = SETTINGS


class EventSerializer(NewEventSerializer):
    class Meta:
        model = Event
        fields = ["id", *SETTINGS, "code"]


class EventSettingsSerializer(serializers.ModelSerializer):
    projects = _projects(required=False)

    class Meta:
        model = Event
        fields = SETTINGS
        extra_kwargs = {name: {"required": False} for name in SETTINGS}


class AnnouncementSerializer(serializers.ModelSerializer):
    class Meta:
        model = Announcement
        fields = ["id", "text", "created_at"]


class EventScoreSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    name = serializers.CharField()
    points = serializers.IntegerField()
    tasks = serializers.IntegerField()
    objects = serializers.IntegerField()
    reviews = serializers.IntegerField()


class EventPersonSerializer(EventScoreSerializer):
    team = serializers.CharField()


class EventStandingsSerializer(serializers.Serializer):
    mapped = serializers.IntegerField(source="progress.mapped", help_text="Accepted, in the goal's unit.")
    validated = serializers.IntegerField(source="progress.validated")
    finish = serializers.DateTimeField(
        source="progress.finish", allow_null=True, help_text="When the recent pace reaches the goal."
    )
    people = EventPersonSerializer(many=True)
    teams = EventScoreSerializer(many=True)


class EventView(APIView):
    permission_classes = [OrganisersOnly]


class Events(EventView):
    @extend_schema(operation_id="events_list", responses=EventSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(EventSerializer(Event.objects.prefetch_related("projects"), many=True).data)

    @extend_schema(request=NewEventSerializer, responses={201: EventSerializer})
    def post(self, request: Request) -> Response:
        """Make an event. Volunteers join it at /join/CODE/."""
        event = save_event(Event(), **validated(NewEventSerializer, request))
        return Response(EventSerializer(event).data, 201)


class EventDetail(EventView):
    @extend_schema(responses=EventSerializer)
    def get(self, request: Request, event_id: int) -> Response:
        return Response(EventSerializer(get_object_or_404(Event, pk=event_id)).data)

    @extend_schema(request=EventSettingsSerializer, responses=EventSerializer)
    def patch(self, request: Request, event_id: int) -> Response:
        event = get_object_or_404(Event, pk=event_id)
        save_event(event, **validated(EventSettingsSerializer, request))
        return Response(EventSerializer(event).data)


class RenewCode(EventView):
    @extend_schema(request=None, responses=EventSerializer)
    def post(self, request: Request, event_id: int) -> Response:
        """Replace the join code. Those who have joined stay."""
        event = get_object_or_404(Event, pk=event_id)
        renew_code(event)
        return Response(EventSerializer(event).data)


class Announce(EventView):
    @extend_schema(request=AnnouncementSerializer, responses={201: AnnouncementSerializer})
    def post(self, request: Request, event_id: int) -> Response:
        event = get_object_or_404(Event, pk=event_id)
        made = announce(event, **validated(AnnouncementSerializer, request))
        return Response(AnnouncementSerializer(made).data, 201)


class EventStandings(EventView):
    @extend_schema(responses=EventStandingsSerializer)
    def get(self, request: Request, event_id: int) -> Response:
        """Progress towards the goal, and the leaderboards."""
        event = get_object_or_404(Event, pk=event_id)
        return Response(EventStandingsSerializer(standings_of(event, event.listed_projects())).data)
