import re

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        ("training", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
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
                    models.CharField(help_text="Its id at the source.", max_length=200),
                ),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                (
                    "licences",
                    models.JSONField(help_text="Of the labels or, if it has none, of what it has."),
                ),
                ("imagery_licences", models.JSONField()),
                ("credits", models.JSONField()),
                (
                    "origin",
                    models.CharField(blank=True, help_text="Its page at the source.", max_length=2000),
                ),
                (
                    "shape",
                    models.CharField(
                        blank=True,
                        help_text="Blank if it has no recipe.",
                        max_length=10,
                    ),
                ),
                (
                    "collections",
                    models.JSONField(help_text="For each kind of collection, where they are."),
                ),
                ("flags", models.JSONField(help_text="The source's warnings.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("listed", "Listed"),
                            ("withdrawn", "Withdrawn"),
                            ("gone", "Gone"),
                        ],
                        default="listed",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "ordering": ["source__name", "name"],
            },
        ),
        migrations.CreateModel(
            name="Source",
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
                        error_messages={"unique": "another source already has this name."},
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
                (
                    "location",
                    models.CharField(
                        help_text="A URL or, if the operator added it, a path.",
                        max_length=2000,
                    ),
                ),
                ("encrypted_key", models.TextField(blank=True)),
                (
                    "by_operator",
                    models.BooleanField(
                        default=False,
                        help_text="It came from a command, so it may be on this disk or a private network.",
                    ),
                ),
                (
                    "is_public",
                    models.BooleanField(
                        help_text="It is read with no key or signature, so anyone may see it."
                    ),
                ),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why the last refresh failed."),
                ),
                ("refreshed_at", models.DateTimeField()),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Harvest",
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
                ("name", models.CharField(max_length=200)),
                ("credits", models.JSONField()),
                (
                    "flags",
                    models.JSONField(help_text="The source's warnings, as last seen."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("listed", "Listed"),
                            ("withdrawn", "Withdrawn"),
                            ("gone", "Gone"),
                        ],
                        default="listed",
                        max_length=10,
                    ),
                ),
                (
                    "is_complete",
                    models.BooleanField(default=True, help_text="False while its project is being made."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "base",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="training.basemodel",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="harvests",
                        to="harvesting.dataset",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="harvests",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="dataset",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="datasets",
                to="harvesting.source",
            ),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(fields=("source", "name"), name="one_dataset_per_name"),
        ),
    ]
