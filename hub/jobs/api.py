from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal
from hub.jobs import queue
from hub.jobs.models import Job
from hub.projects.lifecycle import project_for

LISTED = 100


class JobSerializer(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug", allow_null=True)

    class Meta:
        model = Job
        fields = [
            *("id", "project", "kind", "title", "state", "progress", "message", "log"),
            *("attempt", "created_at", "finished_at"),
        ]


def accepted(job: Job) -> Response:
    """The answer to a request that has become a job."""
    return Response(JobSerializer(job).data, 202, headers={"Location": f"/api/jobs/{job.pk}/"})


class Jobs(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's last 100 jobs, newest first."""
        return Response(JobSerializer(project_for(request, slug).jobs.all()[:LISTED], many=True).data)


class JobDetail(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(JobSerializer(get_object_or_404(Job, pk=job_id)).data)


class JobAction(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(
        request=None, responses={202: JobSerializer, 409: refusal("The job is not in a state for it.")}
    )
    def post(self, request: Request, job_id: int, action: str) -> Response:
        job = get_object_or_404(Job, pk=job_id)
        (queue.cancel if action == "cancel" else queue.retry)(job)
        return accepted(job)
