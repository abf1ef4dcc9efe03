import re

import django.core.validators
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
            name="BaseModel",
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
                    "name",
                    models.CharField(
                        max_length=50,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                re.compile("^[-a-zA-Z0-9_]+\\Z"),
                                "Enter a valid “slug” consisting of letters, numbers, underscores or hyphens.",
                                "invalid",
                            )
                        ],
                    ),
                ),
                ("weights", models.CharField(max_length=300)),
                ("class_names", models.JSONField()),
                (
                    "object_size",
                    models.FloatField(
                        help_text="The side of its typical object, in the frame that it learned in."
                    ),
                ),
                ("object_metres", models.FloatField()),
                (
                    "ground",
                    hub.geo.fields.ShapeField(help_text="Where it learned.", spatial_index=False, srid=4326),
                ),
                (
                    "ancestry",
                    models.JSONField(
                        help_text="Each source's name, licences, and scores when it was left out."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Model",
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
                ("version", models.PositiveIntegerField()),
                ("is_champion", models.BooleanField(default=False)),
                (
                    "won",
                    models.BooleanField(
                        default=False,
                        help_text="It became champion when it was trained.",
                    ),
                ),
                (
                    "gain",
                    models.FloatField(
                        help_text="Its score less the champion's, on the same ground, at the time.",
                        null=True,
                    ),
                ),
                (
                    "pinned",
                    models.BooleanField(
                        default=False,
                        help_text="An organiser keeps it champion, whatever beats it.",
                    ),
                ),
                (
                    "is_borrowed",
                    models.BooleanField(default=False, help_text="It was trained elsewhere."),
                ),
                (
                    "ancestry",
                    models.JSONField(
                        default=list,
                        help_text="The name and licences of each source outside the project.",
                    ),
                ),
                (
                    "seen",
                    hub.geo.fields.ShapeField(
                        help_text="Ground here that those sources taught it.",
                        null=True,
                        spatial_index=False,
                        srid=4326,
                    ),
                ),
                (
                    "deep",
                    models.BooleanField(default=False, help_text="The encoder was tuned too."),
                ),
                ("encoder", models.CharField(max_length=500)),
                (
                    "weights",
                    models.CharField(
                        blank=True,
                        help_text="A safetensors file in storage, while it is kept.",
                        max_length=300,
                    ),
                ),
                (
                    "assessment",
                    models.CharField(
                        blank=True,
                        help_text="A file in storage: what it says of each footprint.",
                        max_length=300,
                    ),
                ),
                (
                    "inputs",
                    models.CharField(
                        blank=True,
                        help_text="What that assessment was made from.",
                        max_length=200,
                    ),
                ),
                (
                    "trials",
                    models.JSONField(
                        default=dict,
                        help_text="Its scores on other projects, by their slugs.",
                    ),
                ),
                (
                    "card",
                    models.JSONField(
                        help_text="The learner's own description of the architecture and its inputs."
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("windows", "held-out windows of finished ground"),
                            ("folds", "labels that were held out in turn"),
                            ("split", "the validation split"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "metric",
                    models.CharField(
                        choices=[
                            ("f1", "F1"),
                            ("iou", "IoU"),
                            ("auroc", "AUROC"),
                            ("accuracy", "Accuracy"),
                            ("macro_f1", "Macro F1"),
                            ("r2", "R²"),
                        ],
                        default="f1",
                        help_text="The headline.",
                        max_length=10,
                    ),
                ),
                (
                    "metrics",
                    models.JSONField(
                        help_text="Scores under `validation` and, once test ground is finished, `test`."
                    ),
                ),
                (
                    "cutoff",
                    models.FloatField(help_text="The least confidence that it suggests."),
                ),
                (
                    "object_size",
                    models.FloatField(
                        default=0,
                        help_text="The side of its typical object, in the plane.",
                    ),
                ),
                (
                    "report",
                    models.JSONField(
                        help_text="A closer look at a champion, made when there is time.",
                        null=True,
                    ),
                ),
                (
                    "label_count",
                    models.PositiveIntegerField(
                        help_text="Accepted labels outside the test split at the time."
                    ),
                ),
                ("submission_ids", models.JSONField()),
                ("seconds", models.FloatField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "parent",
                    models.ForeignKey(
                        help_text="Its warm start.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="training.model",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "version"), name="one_model_per_version"),
                    models.UniqueConstraint(
                        condition=models.Q(("is_champion", True)),
                        fields=("project",),
                        name="one_champion",
                    ),
                ],
            },
        ),
    ]
