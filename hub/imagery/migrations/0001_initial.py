import django.db.models.deletion
from django.db import migrations, models

import hub.accounts.models
import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Imagery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("current", "Current"),
                            ("before", "Before"),
                            ("delivery", "Delivery"),
                        ],
                        default="current",
                        max_length=10,
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=hub.accounts.models.new_token,
                        help_text="Names its pixels in caches.",
                        max_length=48,
                        unique=True,
                    ),
                ),
                (
                    "licence",
                    models.CharField(
                        blank=True,
                        help_text="An SPDX identifier; blank if unknown.",
                        max_length=100,
                    ),
                ),
                ("credit", models.CharField(blank=True, max_length=300)),
                ("date", models.DateField()),
                (
                    "date_is_assumed",
                    models.BooleanField(help_text="The capture date is unknown, so this is the import date."),
                ),
                (
                    "coverage",
                    hub.geo.fields.ShapeField(
                        help_text="Where it has data, or the layers under it do.",
                        spatial_index=False,
                        srid=4326,
                    ),
                ),
                (
                    "ground",
                    hub.geo.fields.ShapeField(
                        blank=True,
                        help_text="Where a delivery is shown.",
                        null=True,
                        spatial_index=False,
                        srid=4326,
                    ),
                ),
                (
                    "resolution",
                    models.FloatField(help_text="The finest pixel's size in the Web Mercator plane."),
                ),
                ("metres_per_pixel", models.FloatField()),
                (
                    "bands",
                    models.JSONField(help_text="The name of each band with data."),
                ),
                ("look", models.JSONField(help_text="How its values become colours.")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="layers",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "imagery",
            },
        ),
        migrations.CreateModel(
            name="Raster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                (
                    "file",
                    models.CharField(
                        help_text="A cloud-optimised GeoTIFF in storage.",
                        max_length=300,
                    ),
                ),
                ("coverage", hub.geo.fields.ShapeField(spatial_index=False, srid=4326)),
                (
                    "imagery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rasters",
                        to="imagery.imagery",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="imagery",
            constraint=models.UniqueConstraint(
                condition=models.Q(("role", "delivery"), _negated=True),
                fields=("project", "role"),
                name="one_layer_per_role",
            ),
        ),
    ]
