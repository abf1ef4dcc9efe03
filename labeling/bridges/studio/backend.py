"""What Label Studio calls: its ML backend's four endpoints, and each task's picture.

Its requests carry its own access token and passwords. Only the fields named here are read, and no refusal
quotes a request.
"""

from typing import Any, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from pydantic import BaseModel, Field, ValidationError
from rest_framework.authentication import BasicAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.models import digest
from hub.errors import HubError
from labeling.bridges import links
from labeling.bridges.models import Studio
from labeling.bridges.studio.pictures import PICTURE, picture_of
from labeling.bridges.studio.predictions import handout_named, predict, version_of
from labeling.bridges.studio.receiving import Annotation, receive
from labeling.bridges.studio.sending import MOST_TASKS

Body = TypeVar("Body", bound=BaseModel)


class TaskData(BaseModel):
    data: dict[str, Any]


class Question(BaseModel):
    tasks: list[TaskData] = Field(max_length=MOST_TASKS)


class Action(BaseModel):
    action: str


class Annotated(BaseModel):
    task: TaskData
    annotation: Annotation


class StudioPassword(BasicAuthentication):
    """Each twin has a password of its own, which opens these endpoints for its project and nothing else."""

    def authenticate_credentials(self, userid: str, password: str, request: Any = None) -> Any:
        studio = Studio.objects.filter(pk=request.parser_context["kwargs"]["studio_id"]).first()
        if studio is None or not constant_time_compare(studio.secret_digest, digest(password)):
            raise AuthenticationFailed("The password is wrong. Connect the project to Label Studio again.")
        return studio.account, studio


class Backend(APIView):
    authentication_classes = [StudioPassword]
    schema = None

    @property
    def studio(self) -> Studio:
        assert isinstance(self.request.auth, Studio)
        return self.request.auth

    def body(self, model: type[Body]) -> Body:
        try:
            return model.model_validate_json(self.request.body)
        except ValidationError:
            raise HubError("The request is not in Label Studio's format.") from None


class Health(Backend):
    def get(self, request: Request, studio_id: int) -> Response:
        return Response({"status": "UP"})


class Setup(Backend):
    def post(self, request: Request, studio_id: int) -> Response:
        return Response({"model_version": version_of(self.studio)})


class Predict(Backend):
    def post(self, request: Request, studio_id: int) -> Response:
        return Response({"results": predict(self.studio, [each.data for each in self.body(Question).tasks])})


class Webhook(Backend):
    def post(self, request: Request, studio_id: int) -> Response:
        """Deleting an annotation changes nothing, as history stays. The hub trains when work is accepted."""
        submission = None
        if self.body(Action).action in ("ANNOTATION_CREATED", "ANNOTATION_UPDATED"):
            event = self.body(Annotated)
            if handout := handout_named(self.studio, event.task.data):
                submission = receive(self.studio, handout, event.annotation)
        return Response({"submission": submission and submission.pk})


@login_not_required
@require_safe
def picture(request: HttpRequest, token: str) -> HttpResponse:
    """The link lasts while the project is connected, since an annotation can be edited at any time."""
    headers = {**links.FOR_ANY_SITE, "Cache-Control": "private, max-age=600"}
    return HttpResponse(picture_of(links.handout_in(token, PICTURE)), "image/webp", headers=headers)
