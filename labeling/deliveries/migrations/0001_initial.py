import django.db.models.deletion
from django.db import migrations, models

import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("imagery", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ImageryRequest",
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
                ("area", hub.geo.fields.ShapeField(spatial_index=False, srid=4326)),
                ("area_km2", models.FloatField()),
                (
                    "date",
                    models.DateField(help_text="When the imagery is to be captured."),
                ),
                (
                    "provider",
                    models.CharField(blank=True, help_text="Who was asked.", max_length=200),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "deliveries",
                    models.ManyToManyField(blank=True, related_name="requests", to="imagery.imagery"),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imagery_requests",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
