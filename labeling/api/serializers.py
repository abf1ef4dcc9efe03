"""What the editor and the hub say to each other."""

import contextlib
import contextvars
import uuid
from typing import Any

import shapely
from django.urls import reverse
from django.utils.translation import gettext as _
from rest_framework import serializers

from hub.api import Kept
from hub.geo.serializers import GeometryField
from labeling.reviews.models import ON_REVIEW, ON_SUBMISSION, Question, Review, Ruling
from labeling.tasks.answers import MOST_LABELS, Answer, Drawn
from labeling.tasks.assignments import Assignment, without
from labeling.tasks.leases import RENEW_SECONDS
from labeling.tasks.models import Label, Lease, Submission, Suggestion, Task
from labeling.tasks.shapes import MOST_CORNERS
from labeling.tasks.submitting import Ending

_withheld = contextvars.ContextVar[set[str] | None]("withheld", default=None)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def ids_field(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=id_field(), max_length=MOST_LABELS, required=False, help_text=help_text
    )


class AttributesField(serializers.DictField):
    """Wherever it is in an assignment, it leaves out what that withholds."""

    def to_representation(self, value: dict[str, Any]) -> dict[str, Any]:
        return without(_withheld.get() or set(), value)


class RenewSerializer(Kept):
    has_suggestions = serializers.BooleanField(default=False, help_text="They are then not sent again.")


class ClaimSerializer(Kept):
    purpose = serializers.ChoiceField(Lease.Purpose.choices, default=Lease.Purpose.MAP)
    task = id_field(required=False, allow_null=True, help_text="Default: the next one.")
    ahead = serializers.BooleanField(default=False, help_text="Fetch the task to do after the one in hand.")


class DrawnSerializer(serializers.Serializer):
    geometry = GeometryField(required=False, allow_null=True, help_text="A grade needs none.")
    class_name = serializers.CharField(
        required=False, max_length=40, help_text="Default: the recipe's first."
    )
    value = serializers.FloatField(required=False, allow_null=True, help_text="If the grade is a number.")
    label = id_field(required=False, allow_null=True, help_text="The label that it started as.")  # type: ignore[assignment]
    footprint = id_field(required=False, allow_null=True, help_text="The footprint that it keeps or fixes.")
    suggestion = id_field(
        required=False, allow_null=True, help_text="The suggestion that it accepts or edits."
    )
    attributes = serializers.DictField(
        child=serializers.CharField(allow_null=True, trim_whitespace=False, max_length=255),
        required=False,
        help_text="Values that the recipe offers. Null takes one away.",
    )

    def to_internal_value(self, data: Any) -> Any:
        """No field is required, and a shape has few. Passing over the others saves a third of the time."""
        with contextlib.suppress(serializers.ValidationError, AttributeError, KeyError):
            return {name: self.fields[name].run_validation(value) for name, value in data.items()}
        return super().to_internal_value(data)


class SubmitSerializer(Kept):
    labels = serializers.ListField(child=DrawnSerializer(), max_length=MOST_LABELS)
    gone = ids_field("Footprints that are not there.")
    unsure = ids_field("Footprints that cannot be graded.")
    rejected = ids_field("Suggestions that are wrong.")
    ending = serializers.ChoiceField(Ending.choices, default=Ending.DONE)
    comment = serializers.CharField(default="", allow_blank=True, max_length=500)
    seconds = serializers.FloatField(min_value=0, max_value=1e8, required=False, allow_null=True)
    keep = serializers.BooleanField(
        default=False, help_text="If the lease has another answer already, keep this one as late work."
    )


class PinSerializer(serializers.Serializer):
    at = serializers.ListField(
        child=serializers.FloatField(min_value=-360, max_value=360),
        min_length=2,
        max_length=2,
        help_text="Longitude and latitude.",
    )
    text = serializers.CharField(max_length=300)


class VerdictSerializer(Kept):
    pins = serializers.ListField(
        child=PinSerializer(), max_length=200, default=list, help_text="Comments on shapes."
    )
    verdict = serializers.ChoiceField([each.value for each in ON_SUBMISSION + ON_REVIEW])
    comment = serializers.CharField(default="", allow_blank=True, max_length=2000)
    labels = serializers.ListField(child=DrawnSerializer(), max_length=MOST_LABELS, required=False)
    gone = ids_field("Footprints that are not there.")
    unsure = ids_field("Footprints that cannot be graded.")


def answer_from(data: dict[str, Any], comment: str = "") -> Answer:
    rest = {name: data[name] for name in ("gone", "unsure", "rejected", "seconds") if name in data}
    return Answer([Drawn(**each) for each in data["labels"]], comment=comment, **rest)


class AskSerializer(serializers.Serializer):
    key = serializers.UUIDField(default=uuid.uuid4, help_text="Sending the same key again is safe.")
    text = serializers.CharField(max_length=500)
    about = GeometryField(required=False, allow_null=True, help_text="The shape that it is about.")

    def validate_about(self, about: Any) -> Any:
        if shapely.get_num_coordinates(about) > MOST_CORNERS:
            raise serializers.ValidationError(_("It has too many corners."))
        return None if about is None or about.is_empty else about


class AnswerSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=1000)


class QuestionSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    answered_by = serializers.CharField(allow_null=True)
    about = GeometryField(allow_null=True)

    class Meta:
        model = Question
        fields = ["id", "key", "task", "author", "text", "about", "answer", "answered_by", "created_at"]


class LeaseSerializer(serializers.ModelSerializer):
    url = serializers.SerializerMethodField()
    renew_seconds = serializers.SerializerMethodField()

    class Meta:
        model = Lease
        fields = ["id", "url", "expires_at", "renew_seconds"]

    def get_url(self, lease: Lease) -> str:
        return reverse("api-submit", args=[lease.pk]).removesuffix("submit/")

    def get_renew_seconds(self, lease: Lease) -> int:
        return RENEW_SECONDS


class TaskSerializer(serializers.ModelSerializer):
    geometry = GeometryField(allow_null=True)
    blind = serializers.BooleanField(source="is_blind", help_text="It is mapped without suggestions.")

    class Meta:
        model = Task
        fields = ["id", "geometry", "blind", "split", "state", "level"]


class LabelSerializer(serializers.ModelSerializer):
    geometry = GeometryField(allow_null=True)
    attributes = AttributesField()

    class Meta:
        model = Label
        fields = ["id", "geometry", "class_name", "value", "attributes", "origin", "footprint"]


class FootprintSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    geometry = GeometryField(allow_null=True)
    attributes = AttributesField()


class DetailsSerializer(serializers.Serializer):
    footprint = serializers.IntegerField()
    name = serializers.CharField(help_text="Its id where it came from.")
    columns = serializers.ListField(child=serializers.ListField(), help_text="Each a name and its value.")
    photos = serializers.ListField(child=serializers.CharField(), help_text="Addresses of ground photos.")


class SuggestionSerializer(serializers.ModelSerializer):
    geometry = GeometryField(allow_null=True)

    class Meta:
        model = Suggestion
        fields = ["id", "geometry", "footprint", "class_name", "value", "confidence"]


class NeighbourSerializer(serializers.Serializer):
    geometry = GeometryField()
    kind = serializers.CharField(help_text="label or footprint")


class ReviewSerializer(serializers.ModelSerializer):
    reviewer = serializers.CharField(allow_null=True)

    class Meta:
        model = Review
        fields = ["id", "verdict", "comment", "pins", "reviewer", "audited", "correction", "created_at"]


class FeedbackSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="review.pk")
    task = serializers.IntegerField(source="review.submission.task_id")
    submission = serializers.IntegerField(source="review.submission_id")
    summary = serializers.CharField(source="review")
    comment = serializers.CharField(source="review.comment")
    pins = PinSerializer(source="review.pins", many=True)
    can_dispute = serializers.BooleanField()


class RulingSerializer(serializers.ModelSerializer):
    holds = serializers.BooleanField()

    class Meta:
        model = Ruling
        fields = ["act", "comment", "holds", "created_at"]


class SubmissionSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    labels = LabelSerializer(many=True)
    reviews = ReviewSerializer(many=True)
    rulings = RulingSerializer(many=True)

    class Meta:
        model = Submission
        fields = [
            "id",
            "kind",
            "author",
            "labels",
            "gone",
            "unsure",
            "comment",
            "agreement",
            "reviews",
            "rulings",
            "created_at",
        ]


class NewsSerializer(Kept):
    suggestions = SuggestionSerializer(many=True)
    questions = QuestionSerializer(many=True)
    announcements = serializers.ListField(child=serializers.CharField(), help_text="Newest first.")
    feedback = FeedbackSerializer(many=True, help_text="The latest reviews of this mapper's work.")


class AssignmentSerializer(NewsSerializer):
    lease = LeaseSerializer()
    task = TaskSerializer()
    labels = LabelSerializer(many=True, help_text="Earlier work to start from.")
    footprints = FootprintSerializer(many=True, help_text="Each must be kept, fixed or marked as gone.")
    gone = FootprintSerializer(many=True)
    unsure = FootprintSerializer(many=True)
    details = DetailsSerializer(many=True, help_text="For grading: what is known of each footprint.")
    neighbours = NeighbourSerializer(many=True)
    other_tasks = serializers.ListField(child=GeometryField(), help_text="The ground of the tasks around.")
    can_split = serializers.BooleanField()
    can_leave_work = serializers.BooleanField(help_text="The next mapper would start from it.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="Why it needs a look.")
    votes = SubmissionSerializer(many=True, help_text="For a validator: those behind a consensus.")
    late = SubmissionSerializer(many=True, help_text="For a validator: work that came too late to count.")
    submission = SubmissionSerializer(allow_null=True, help_text="The work under review.")
    review = ReviewSerializer(
        allow_null=True, help_text="The one that returned the task, or that is audited."
    )


def shown(assignment: Assignment) -> dict[str, Any]:
    token = _withheld.set(assignment.withheld)
    try:
        return AssignmentSerializer.kept().to_representation(assignment)
    finally:
        _withheld.reset(token)


class RenewalSerializer(NewsSerializer):
    expires_at = serializers.DateTimeField()


class ReceiptSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField(
        help_text="submitted (awaits review), accepted, unusable, divided, unfinished or late"
    )
