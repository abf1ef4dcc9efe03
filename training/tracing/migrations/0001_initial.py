import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tuning",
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
                    "source",
                    models.CharField(
                        help_text="The published weights that it started from.",
                        max_length=500,
                    ),
                ),
                (
                    "encoder",
                    models.CharField(
                        help_text="The pixel learner's, whose features it reads too.",
                        max_length=500,
                    ),
                ),
                (
                    "weights",
                    models.CharField(
                        blank=True,
                        help_text="A safetensors file in storage, for as long as it is in use.",
                        max_length=300,
                    ),
                ),
                (
                    "resolution",
                    models.FloatField(help_text="Units of the plane to an encoder pixel."),
                ),
                (
                    "asks_champion",
                    models.BooleanField(help_text="It weighs the champion's candidates too."),
                ),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("windows", "held-out windows of finished ground"),
                            ("folds", "labels that were held out in turn"),
                            ("split", "the validation split"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "iou",
                    models.FloatField(
                        help_text="Of the first outline after one click, on validation.",
                        null=True,
                    ),
                ),
                (
                    "label_count",
                    models.PositiveIntegerField(
                        help_text="Accepted labels outside the test split at the time."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tunings",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("weights", ""), _negated=True),
                        fields=("project",),
                        name="one_tuning_in_use",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Wish",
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
                ("column", models.BigIntegerField()),
                ("row", models.BigIntegerField()),
                (
                    "clicked",
                    models.BooleanField(
                        help_text="A click is waiting, and not only a tool in someone's hand."
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wishes",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "column", "row", "clicked"),
                        name="one_wish_per_tile",
                    )
                ],
            },
        ),
    ]
