"""The editor's endpoints: claim a task, keep it, and answer it."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.models import User
from hub.api import refusal, user_of, validated
from hub.prepared import prepared
from hub.projects.models import admits, sees_all, visible_project
from hub.turns import in_turn
from labeling.api import serializers
from labeling.reviews.models import Verdict
from labeling.reviews.reviewing import review
from labeling.tasks import leases
from labeling.tasks.assignments import assignment, news
from labeling.tasks.claims import claim, claim_ahead
from labeling.tasks.models import Lease, Submission
from labeling.tasks.submitting import Ending, submit


@prepared
def _own(lease_id: UUID, user: User, *, is_team: bool) -> QuerySet[Lease]:
    mine = Lease.objects.filter(pk=lease_id, holder=user)
    visible = mine if is_team else mine.filter(admits(user, "task__project__"))
    return visible.select_related("task__project").defer("task__project__area")


def own_lease(request: Request, lease_id: UUID) -> Lease:
    user = user_of(request)
    lease = _own.first(lease_id, user, is_team=sees_all(user))
    if lease is None:
        raise Http404
    lease.holder = user
    return lease


@method_decorator(gzip_page, "dispatch")
class Claim(APIView):
    @extend_schema(
        request=serializers.ClaimSerializer,
        responses={200: serializers.AssignmentSerializer, 409: refusal("nothing_to_do or task_unavailable")},
    )
    @in_turn()
    def post(self, request: Request, slug: str) -> Response:
        """Lease a task that nobody else holds. Someone who already holds one gets it again."""
        wish = validated(serializers.ClaimSerializer, request)
        project = visible_project(user_of(request), slug)
        if project is None:
            raise Http404
        who = project, user_of(request), Lease.Purpose(wish["purpose"])
        lease = claim_ahead(*who) if wish["ahead"] and not wish.get("task") else claim(*who, wish.get("task"))
        return Response(serializers.shown(assignment(lease)))


@method_decorator(gzip_page, "dispatch")
class Start(APIView):
    @extend_schema(
        request=None, responses={200: serializers.AssignmentSerializer, 409: refusal("lease_lost")}
    )
    @in_turn()
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Take up a task that was fetched ahead, and get it as it is now."""
        lease = leases.renew(own_lease(request, lease_id))
        return Response(serializers.shown(assignment(lease)))


@method_decorator(gzip_page, "dispatch")
class Renew(APIView):
    @extend_schema(
        request=serializers.RenewSerializer,
        responses={200: serializers.RenewalSerializer, 409: refusal("lease_lost")},
    )
    @in_turn()
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Keep the task, and fetch any suggestions and answers that have arrived."""
        lease = leases.renew(own_lease(request, lease_id))
        wish = validated(serializers.RenewSerializer, request, ignore_unknown=True)
        renewal = {"expires_at": lease.expires_at, **vars(news(lease, suggests=not wish["has_suggestions"]))}
        return Response(serializers.RenewalSerializer.kept().to_representation(renewal))


class Release(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Give the task back. It is offered to this person again only when nothing else is left."""
        leases.give_back(own_lease(request, lease_id))
        return Response(status=204)


class Submit(APIView):
    @extend_schema(
        request=serializers.SubmitSerializer,
        responses={
            200: serializers.ReceiptSerializer,
            400: refusal("A bad shape, at `index`, or `footprints` that need an answer."),
            409: refusal("already_submitted"),
        },
    )
    @in_turn()
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Submit the task's labels. Sending the same ones again is safe."""
        lease, data = own_lease(request, lease_id), validated(serializers.SubmitSerializer, request)
        answer = serializers.answer_from(data, data["comment"])
        submission = submit(lease, answer, Ending(data["ending"]), keep=data["keep"])
        return Response({"id": submission.pk, "state": state_after(submission)})


def state_after(submission: Submission) -> str:
    """The same for a repeat as for the first time, whatever has become of the task since."""
    if submission.needs_review or submission.kind in (Submission.Kind.VOTE, Submission.Kind.GOLD):
        return "submitted"
    if submission.kind == Submission.Kind.DROPPED:
        return Submission.Kind.UNFINISHED
    return "accepted" if submission.kind == Submission.Kind.MAPPED else submission.kind


class GiveVerdict(APIView):
    @extend_schema(
        request=serializers.VerdictSerializer,
        responses={200: serializers.ReviewSerializer, 409: refusal("lease_lost or already_submitted")},
    )
    @in_turn()
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Accept, fix, return or escalate a submission; or, in an audit, confirm or overturn its review."""
        lease, data = own_lease(request, lease_id), validated(serializers.VerdictSerializer, request)
        correction = serializers.answer_from(data) if "labels" in data else None
        stored = review(lease, Verdict(data["verdict"]), data["comment"], correction, data["pins"])
        return Response(serializers.ReviewSerializer(stored).data)
