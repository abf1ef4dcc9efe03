from rest_framework import serializers

from hub.geo.serializers import PolygonField
from hub.geo.vectors import FORMATS
from training.counts.estimating import Footing


class QuestionSerializer(serializers.Serializer):
    area = PolygonField(required=False)
    area_file = serializers.FileField(required=False, help_text=f"{FORMATS}. It takes the place of `area`.")
    points_file = serializers.FileField(required=False, help_text=f"One point for each structure: {FORMATS}.")


class FigureSerializer(serializers.Serializer):
    labelled = serializers.IntegerField(help_text="From accepted labels alone.")
    estimate = serializers.IntegerField(
        allow_null=True, help_text="With unfinished ground. Uncorrected, unless there is an interval."
    )
    low = serializers.IntegerField(allow_null=True, help_text="Of the 95% interval.")
    high = serializers.IntegerField(allow_null=True)


class CountRowSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    structures = FigureSerializer()
    roof_m2 = FigureSerializer()


class OutlookSerializer(serializers.Serializer):
    margin = serializers.FloatField(help_text="As a share of the estimated number of structures.")
    next_margin = serializers.FloatField(help_text="After finishing a quarter of what is left.")
    more_labelling_helps = serializers.BooleanField()


class PointCheckSerializer(serializers.Serializer):
    points = serializers.IntegerField(help_text="On the ground that was asked about.")
    outside = serializers.IntegerField()
    on_finished_ground = serializers.IntegerField()
    labels_on_finished_ground = serializers.IntegerField()
    in_interval = serializers.BooleanField(allow_null=True)


class CountSerializer(serializers.Serializer):
    quote = serializers.CharField(help_text="One sentence that can be quoted alone.")
    reasons = serializers.ListField(child=serializers.CharField(), help_text="What it rests on.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="On the files that were sent.")
    footing = serializers.ChoiceField(
        Footing.choices, source="count.footing", help_text="Only `estimated` has intervals."
    )
    total = CountRowSerializer(source="count.total")
    classes = CountRowSerializer(source="count.classes", many=True)
    area_km2 = serializers.FloatField(source="count.area_km2", help_text="The part that has tasks.")
    finished_share = serializers.FloatField(source="count.finished_share")
    model = serializers.IntegerField(source="count.model", allow_null=True, help_text="The one that counted.")
    champion = serializers.IntegerField(source="count.champion", allow_null=True)
    is_stale = serializers.BooleanField(source="count.is_stale", help_text="The champion has yet to count.")
    sampled_blocks = serializers.IntegerField(source="count.sampled_blocks")
    drawn_blocks = serializers.IntegerField(
        source="count.drawn_blocks", help_text="The most that the sample can grow to."
    )
    outlook = OutlookSerializer(source="count.outlook", allow_null=True)
    check = PointCheckSerializer(source="count.check", allow_null=True)
