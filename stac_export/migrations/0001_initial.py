import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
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
                        help_text="Its id outside the hub: banepa_v1.",
                        max_length=70,
                        unique=True,
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("is_public", models.BooleanField()),
                (
                    "is_complete",
                    models.BooleanField(
                        default=False,
                        help_text="Set last. Until then nothing is served.",
                    ),
                ),
                (
                    "folder",
                    models.CharField(help_text="Its files in storage.", max_length=100, unique=True),
                ),
                ("title", models.CharField(max_length=130)),
                ("description", models.TextField()),
                ("tags", models.JSONField()),
                (
                    "summary",
                    models.JSONField(help_text="Counts, licences and the model's scores."),
                ),
                (
                    "notes",
                    models.JSONField(help_text="What someone who uses it should know."),
                ),
                (
                    "submission_ids",
                    models.JSONField(default=list, help_text="The accepted work that it holds."),
                ),
                (
                    "is_totals",
                    models.BooleanField(
                        default=False,
                        help_text="It holds only totals for each grid cell.",
                    ),
                ),
                (
                    "layer_keys",
                    models.JSONField(
                        default=dict,
                        help_text="The imagery that it holds, by kind of collection.",
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(help_text="Of all that went into it.", max_length=64),
                ),
                ("size", models.BigIntegerField(help_text="Of its files, in bytes.")),
                ("created_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Collection",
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
                ("name", models.CharField(max_length=80, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("source", "Source"),
                            ("before", "Before"),
                            ("labels", "Labels"),
                            ("model", "Model"),
                            ("predictions", "Predictions"),
                            ("totals", "Totals"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "extent",
                    hub.geo.fields.ShapeField(
                        help_text="A box around its items.",
                        spatial_index=False,
                        srid=4326,
                    ),
                ),
                ("document", models.TextField()),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="collections",
                        to="stac_export.release",
                    ),
                ),
            ],
            options={
                "ordering": ["-release_id", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ReleaseWithdrawal",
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
                    "reason",
                    models.CharField(
                        blank=True,
                        help_text="Whoever could read the release sees it.",
                        max_length=500,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "release",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="withdrawal",
                        to="stac_export.release",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Schedule",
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
                    "every",
                    models.CharField(
                        choices=[
                            ("hour", "Every hour"),
                            ("day", "Every day"),
                            ("week", "Every week"),
                        ],
                        max_length=4,
                    ),
                ),
                ("public", models.BooleanField()),
                ("predictions", models.BooleanField()),
                ("due_at", models.DateTimeField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="schedule",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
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
                ("name", models.CharField(max_length=120, unique=True)),
                ("geometry", hub.geo.fields.ShapeField(spatial_index=False, srid=4326)),
                ("datetime", models.DateTimeField()),
                ("document", models.TextField()),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="stac_export.collection",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["collection", "name"],
                        name="stac_export_collect_682b5a_idx",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Grant",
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
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="stac_export.release",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("release", "user"), name="one_grant_per_person")
                ],
            },
        ),
    ]
