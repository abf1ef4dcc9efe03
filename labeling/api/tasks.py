"""A project's tasks and accepted labels."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import orjson
import shapely
from django.db.models import Count, F, Max, QuerySet
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.cache import get_conditional_response
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, OrganiserWrites, refusal, user_of, validated
from hub.geo.geojson import Feature, collection_text
from hub.geo.serializers import BoxField, PolygonField
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from hub.projects.models import Project
from labeling.api.serializers import ReviewSerializer, SubmissionSerializer, TaskSerializer
from labeling.jobs import queue_labels
from labeling.reviews.completeness import mark_complete
from labeling.tasks import leases
from labeling.tasks.areas import make_tasks_from, prioritise
from labeling.tasks.exporting import exported_features
from labeling.tasks.gathering import shapes_of_batches
from labeling.tasks.history import history_for
from labeling.tasks.models import Lease, Task
from labeling.tasks.unmatched import unmatched_file

GEOJSON = "application/geo+json"
# A change is seen only once its transaction ends, a little after the time that it bears.
UNCOMMITTED = timedelta(seconds=5)


class AreaSerializer(serializers.Serializer):
    area = PolygonField(required=False)
    area_file = serializers.FileField(required=False)


class PlanSerializer(AreaSerializer):
    test_area_file = serializers.FileField(required=False, help_text="Default: blocks drawn at random.")


class ReportSerializer(serializers.Serializer):
    report = serializers.ListField(child=serializers.CharField())


class TaskHistorySerializer(TaskSerializer):
    submissions = SubmissionSerializer(source="shown", many=True)

    class Meta(TaskSerializer.Meta):
        fields = [*TaskSerializer.Meta.fields, "accepted", "parent", "quarters", "submissions"]


class TasksQuerySerializer(serializers.Serializer):
    since = serializers.DateTimeField(
        required=False,
        help_text="Only the tasks that changed since then, with any that were `divided`. The collection then "
        "lists all that are `held`, and has the `count` of tasks.",
    )


class LabelsQuerySerializer(serializers.Serializer):
    bbox = BoxField(required=False)


class LabelsUploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    complete_in = serializers.FileField(
        required=False, help_text="The area where no label is missing. A table has none."
    )
    column = serializers.CharField(required=False, max_length=200, help_text="That of the classes or grades.")


@method_decorator(gzip_page, "dispatch")
class Tasks(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(
        operation_id="tasks_list",
        parameters=[TasksQuerySerializer],
        responses={(200, GEOJSON): dict, 304: None},
    )
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Every task as a feature, with its `split`, and its `state`, or "held" and an `unheld_state`.

        A `batch` has the shapes of its footprints, or no geometry if they have none. The header `As-Of` is
        what to give as `since` next time.
        """
        project, query = project_for(request, slug), TasksQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        headers = {"Cache-Control": "private, no-cache", "As-Of": (timezone.now() - UNCOMMITTED).isoformat()}
        if since := query.validated_data.get("since"):
            return HttpResponse(_changes(project, since), GEOJSON, headers=headers)
        etag = _version(project)
        if unchanged := get_conditional_response(request, etag):
            return unchanged
        features = _features(project, project.tasks.all(), set(_held(project)))
        return HttpResponse(collection_text(features), GEOJSON, headers=headers | {"ETag": etag})

    @extend_schema(
        request=PlanSerializer, responses={201: ReportSerializer, 409: refusal("No imagery, or done before.")}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Cut the area into tasks, once the imagery is imported. It defaults to all of the imagery."""
        report = make_tasks_from(project_for(request, slug), **validated(PlanSerializer, request))
        return Response({"report": report}, 201)


def _features(project: Project, tasks: QuerySet[Task], held: set[int]) -> Iterator[Feature]:
    rows = list(tasks.values_list("pk", "geometry", "state", "split"))
    batched = {} if all(row[1] for row in rows) else shapes_of_batches(project)
    for key, shape, state, split in rows:
        properties = {"state": state, "split": split}
        if key in held:
            properties |= {"state": "held", "unheld_state": state}
        yield key, batched.get(key, shape), properties | ({} if shape else {"batch": True})


def _changes(project: Project, since: datetime) -> bytes:
    changed = Task.with_divided.filter(project=project, changed_at__gte=since)
    collection = orjson.loads("".join(collection_text(_features(project, changed, set()))))
    return orjson.dumps(collection | {"held": _held(project), "count": project.tasks.count()})


def _held(project: Project) -> list[int]:
    in_hand = leases.live().filter(is_ahead=False).exclude(trial=Lease.Trial.GOLD)
    # The sum keeps SQLite from visiting every task of the project.
    mine = in_hand.alias(project=F("task__project") + 0).filter(project=project.pk)
    return sorted(set(mine.values_list("task", flat=True)))


def _version(project: Project) -> str:
    changed, count = project.tasks.aggregate(last=Max("changed_at"), count=Count("pk")).values()
    held = _held(project)
    return f'"{count}-{changed.timestamp() if changed else 0}-{len(held)}-{sum(held)}"'


class TaskDetail(APIView):
    @extend_schema(responses=TaskHistorySerializer)
    def get(self, request: Request, slug: str, task_id: int) -> Response:
        """A task with all its submissions and their reviews."""
        task = get_object_or_404(Task.with_divided, project=project_for(request, slug), pk=task_id)
        task.shown = history_for(task, user_of(request))  # type: ignore[attr-defined]
        return Response(TaskHistorySerializer(task).data)


class Complete(APIView):
    @extend_schema(
        request=None, responses={201: ReviewSerializer, 409: refusal("Mapped, held, or no footprints.")}
    )
    def post(self, request: Request, slug: str, task_id: int) -> Response:
        """As a validator, accept an unmapped task's footprints as its complete labels."""
        task = get_object_or_404(project_for(request, slug).tasks, pk=task_id)
        return Response(ReviewSerializer(mark_complete(task, user_of(request))).data, 201)


class Priority(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=AreaSerializer, responses=ReportSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Serve the tasks in an area first. With no area, none comes first."""
        return Response(
            {"report": prioritise(project_for(request, slug), **validated(AreaSerializer, request))}
        )


@method_decorator(gzip_page, "dispatch")
class Labels(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(parameters=[LabelsQuerySerializer], responses={(200, GEOJSON): dict})
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The accepted labels, each object whole and once."""
        project, query = project_for(request, slug), LabelsQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        labels = project.labels.all()
        if "bbox" in query.validated_data:
            labels = labels.filter(geometry__bboverlaps=shapely.box(*query.validated_data["bbox"]))
        return StreamingHttpResponse(collection_text(exported_features(project, labels)), GEOJSON)

    @extend_schema(request={"multipart/form-data": LabelsUploadSerializer}, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import finished labels as accepted work."""
        return accepted(
            queue_labels(project_for(request, slug), **validated(LabelsUploadSerializer, request))
        )


class Unmatched(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses={(200, GEOJSON): dict})
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The shapes of the last import of grades that graded nothing, each with why in `unmatched`."""
        path = unmatched_file(project_for(request, slug))
        if path is None:
            raise Http404
        return FileResponse(path.open("rb"), as_attachment=True, content_type=GEOJSON)
