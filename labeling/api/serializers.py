"""What the editor and the hub say to each other."""

from typing import Any

from django.urls import reverse
from rest_framework import serializers

from hub.geo.serializers import PolygonField
from labeling.reviews.models import Review, Verdict
from labeling.tasks.answers import MOST_LABELS, Answer, Drawn
from labeling.tasks.leases import RENEW_SECONDS
from labeling.tasks.models import Label, Lease, Submission, Suggestion, Task


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def ids_field(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=id_field(), max_length=MOST_LABELS, required=False, help_text=help_text
    )


class ClaimSerializer(serializers.Serializer):
    purpose = serializers.ChoiceField(Lease.Purpose.choices, default=Lease.Purpose.MAP)
    task = id_field(required=False, allow_null=True, help_text="Default: the next one.")


class DrawnSerializer(serializers.Serializer):
    geometry = PolygonField()
    class_name = serializers.CharField(
        required=False, max_length=40, help_text="Default: the recipe's first."
    )
    label = id_field(required=False, allow_null=True, help_text="The label that it started as.")  # type: ignore[assignment]
    footprint = id_field(required=False, allow_null=True, help_text="The footprint that it keeps or fixes.")
    suggestion = id_field(required=False, allow_null=True, help_text="The suggestion that it accepts.")


class SubmitSerializer(serializers.Serializer):
    labels = serializers.ListField(child=DrawnSerializer(), max_length=MOST_LABELS)
    gone = ids_field("Footprints that are not there.")
    rejected = ids_field("Suggestions that are wrong.")
    seconds = serializers.FloatField(min_value=0, max_value=1e8, required=False, allow_null=True)


class VerdictSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(Verdict.choices)
    comment = serializers.CharField(default="", allow_blank=True, max_length=2000)
    labels = serializers.ListField(child=DrawnSerializer(), max_length=MOST_LABELS, required=False)
    gone = ids_field("Footprints that are not there.")


def answer_from(data: dict[str, Any]) -> Answer:
    shapes = [Drawn(**each) for each in data["labels"]]
    return Answer(shapes, data.get("gone", []), data.get("rejected", []), data.get("seconds"))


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
    geometry = PolygonField()
    blind = serializers.BooleanField(source="is_blind", help_text="It is mapped without suggestions.")

    class Meta:
        model = Task
        fields = ["id", "geometry", "blind", "split", "state", "level"]


class LabelSerializer(serializers.ModelSerializer):
    geometry = PolygonField()

    class Meta:
        model = Label
        fields = ["id", "geometry", "class_name", "origin", "footprint"]


class FootprintSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    geometry = PolygonField()


class SuggestionSerializer(serializers.ModelSerializer):
    geometry = PolygonField()

    class Meta:
        model = Suggestion
        fields = ["id", "geometry", "class_name", "confidence"]


class NeighbourSerializer(serializers.Serializer):
    geometry = PolygonField()
    kind = serializers.CharField(help_text="label or footprint")


class ReviewSerializer(serializers.ModelSerializer):
    reviewer = serializers.CharField(allow_null=True)

    class Meta:
        model = Review
        fields = ["id", "verdict", "comment", "reviewer", "audited", "correction", "created_at"]


class SubmissionSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    labels = LabelSerializer(many=True)
    reviews = ReviewSerializer(many=True)

    class Meta:
        model = Submission
        fields = ["id", "kind", "author", "labels", "gone", "reviews", "created_at"]


class AssignmentSerializer(serializers.Serializer):
    lease = LeaseSerializer()
    task = TaskSerializer()
    labels = LabelSerializer(many=True, help_text="Earlier work to start from.")
    footprints = FootprintSerializer(many=True, help_text="Each must be kept, fixed or marked as gone.")
    gone = FootprintSerializer(many=True)
    suggestions = SuggestionSerializer(many=True)
    neighbours = NeighbourSerializer(many=True)
    submission = SubmissionSerializer(allow_null=True, help_text="The work under review.")
    review = ReviewSerializer(
        allow_null=True, help_text="The one that returned the task, or that is audited."
    )


class RenewalSerializer(serializers.Serializer):
    expires_at = serializers.DateTimeField()
    suggestions = SuggestionSerializer(many=True)


class ReceiptSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField(help_text="submitted (awaits review), accepted, or late")
