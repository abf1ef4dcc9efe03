import django.core.validators
from django.db import migrations, models

import hub.accounts.models
import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.CharField(
                        error_messages={"unique": "another project already has this name."},
                        max_length=50,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z", "Use lower-case letters, digits, - and _."
                            )
                        ],
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("description", models.TextField(blank=True, max_length=2000)),
                ("recipe_source", models.TextField()),
                (
                    "policy",
                    models.CharField(
                        choices=[
                            ("sample", "Review newcomers, then a sample"),
                            ("review", "Review everything"),
                            ("solo", "Solo: accept work without review"),
                        ],
                        default="sample",
                        max_length=10,
                        verbose_name="checking",
                    ),
                ),
                (
                    "is_open",
                    models.BooleanField(
                        default=False,
                        help_text="Anyone who signs up can see the imagery and map. Until then, only the team can.",
                        verbose_name="open to volunteers",
                    ),
                ),
                ("area", hub.geo.fields.ShapeField(blank=True, null=True, spatial_index=False, srid=4326)),
                ("area_km2", models.FloatField(default=0)),
                (
                    "uses_osm",
                    models.BooleanField(
                        default=False, help_text="Its maps show OpenStreetMap data, and credit it."
                    ),
                ),
                ("salt", models.CharField(default=hub.accounts.models.new_token, max_length=48)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
    ]
