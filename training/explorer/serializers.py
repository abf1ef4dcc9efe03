from rest_framework import serializers

from hub.geo.vectors import FORMATS
from training.counts.estimating import Footing
from training.explorer.survey import DEFAULT_THRESHOLD


class ZonesSerializer(serializers.Serializer):
    grid = serializers.IntegerField(
        required=False,
        help_text="The side of a cell in metres. Default: the project's districts, if it has any.",
    )
    column = serializers.CharField(
        required=False, allow_blank=True, help_text="The column that names the districts. Default: a guess."
    )


class ExportSerializer(ZonesSerializer):
    threshold = serializers.IntegerField(
        min_value=0,
        max_value=100,
        default=DEFAULT_THRESHOLD,
        help_text="The least chance, in percent, at which the model's footprints are marked `is_severe`.",
    )


class DistrictsSerializer(serializers.Serializer):
    file = serializers.FileField(help_text=f"{FORMATS}.")


class GradeFigureSerializer(serializers.Serializer):
    by_people = serializers.FloatField(allow_null=True)
    estimate = serializers.FloatField(allow_null=True, help_text="Null if nothing there is assessed.")
    low = serializers.FloatField(
        allow_null=True, help_text="The 95% interval. Null unless the footing is `estimated`."
    )
    high = serializers.FloatField(allow_null=True)


class ZoneSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="`all`, `zone`, or `outside` for what is in no district.")
    name = serializers.CharField()
    footprints = serializers.IntegerField()
    by_people = serializers.IntegerField()
    by_model = serializers.IntegerField()
    not_assessed = serializers.IntegerField()
    footing = serializers.ChoiceField(Footing.choices)
    figures = serializers.DictField(
        child=GradeFigureSerializer(), help_text="`severe` and `class_NAME` for each class, or `mean`."
    )


class GradeTotalsSerializer(serializers.Serializer):
    quote = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())
    model = serializers.IntegerField(allow_null=True, help_text="The champion's version.")
    grid = serializers.IntegerField(allow_null=True)
    column = serializers.CharField()
    license = serializers.CharField()
    credit = serializers.CharField()
    notice = serializers.CharField(help_text="Blank unless the project is sensitive.")
    whole = ZoneSerializer()
    rows = ZoneSerializer(many=True)


class ThresholdCurveSerializer(serializers.Serializer):
    """Each list has a count for every threshold from 0% to 100%."""

    severe = serializers.IntegerField(help_text="Labels that people call severe.")
    found = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those that the model does too."
    )
    mistaken = serializers.ListField(
        child=serializers.IntegerField(), help_text="Others that the model does."
    )
    flagged = serializers.ListField(child=serializers.IntegerField(), help_text="Footprints with no label.")


class GradeScoresSerializer(serializers.Serializer):
    splits = serializers.ListField(child=serializers.CharField(), help_text="Whose labels. Never the test's.")
    labels = serializers.IntegerField()
    confusion = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        allow_null=True,
        help_text="People's classes down and the model's across, in the recipe's order.",
    )
    curve = ThresholdCurveSerializer(allow_null=True)
    mean_error = serializers.FloatField(allow_null=True, help_text="If grades are numbers.")
