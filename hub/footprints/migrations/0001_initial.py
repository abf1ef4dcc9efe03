import django.db.models.deletion
from django.db import migrations, models

import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Footprint",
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
                    "source_id",
                    models.CharField(
                        help_text="Such as way/123. A second import updates by it.",
                        max_length=60,
                    ),
                ),
                (
                    "geometry",
                    hub.geo.fields.ShapeField(
                        help_text="In the imagery's frame: the project's offset is applied.",
                        null=True,
                        srid=4326,
                    ),
                ),
                (
                    "group",
                    models.CharField(
                        default="",
                        help_text="A table's rows are split by it.",
                        max_length=200,
                    ),
                ),
                ("attributes", models.JSONField(default=dict)),
                (
                    "identifiers",
                    models.JSONField(
                        default=dict,
                        help_text="Its ids in its source. No model learns from them.",
                    ),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=dict,
                        help_text="What the model may learn from: numbers and texts.",
                    ),
                ),
                (
                    "tag",
                    models.CharField(
                        default="",
                        help_text="Only seeding reads it: it is the answer.",
                        max_length=255,
                    ),
                ),
                (
                    "seeded_as",
                    models.CharField(
                        default="",
                        help_text="The class that its tag was last taken for.",
                        max_length=40,
                    ),
                ),
                ("licence", models.CharField(max_length=100)),
                (
                    "placed_at",
                    models.DateTimeField(
                        auto_now_add=True,
                        help_text="When it was added, or moved by an offset.",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="footprints",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["project"], name="footprints__project_621bdd_idx")],
                "constraints": [
                    models.UniqueConstraint(fields=("source_id", "project"), name="one_footprint_per_source")
                ],
            },
        ),
    ]
